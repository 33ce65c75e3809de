"""The HTTP proxy.

`gateway` admits a request and chooses a dialect by its path. A dialect only translates: its API's requests to the
neutral conversation, and its replies to text and stream events. One `exchange` ties the request to the firewall, and
the reply then takes one of two ways: `monitor` delivers it and checks afterwards, while `enforce` checks first, with
streams passing the sentence `gate`. Whatever has no dialect goes through `relay`. Bytes that we do not change are
never encoded again.
"""
