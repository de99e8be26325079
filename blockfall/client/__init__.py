"""A program's side of the sockets. It knows only what docs/protocol.md says, and no Django.

site    opens sockets with a token, and opens them again when they break
seat    plays one match
bot     waits in the lobby, accepts challenges and plays them
"""
