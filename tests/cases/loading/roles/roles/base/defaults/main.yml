colour: grey
size: small
