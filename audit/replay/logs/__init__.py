"""Reads logs as people have them.

A file becomes records (`json_records`, `csv_records`), a record becomes entries (`shapes`), and the `spool` sorts
entries into transcripts on disk, so that neither a log's size nor its order matters.
"""
