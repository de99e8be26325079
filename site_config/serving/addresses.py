from blockfall.serving.addresses import EVERY_INTERFACE, local_url, names_for, require_free_port

__all__ = ["EVERY_INTERFACE", "local_url", "names_for", "require_free_port"]
