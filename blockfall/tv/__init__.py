"""The site's best live game, for `/tv/` and the lobby. The way in is `featuring`."""
