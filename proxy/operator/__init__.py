"""The operator's view: stored verdicts, the API over them, and the console.

The `recorder` hears of each verdict and writes it in the background, in two parts. Its text goes to `texts`, under
the session's own scope, so that erasing the session removes it. A summary with no text and no session id goes to the
`index`, which any replica reads. `rates` keeps counts alone. An API handler is a typed method: `endpoints` derives its
parsing and its token check from the signature, and `openapi` its description.
"""
