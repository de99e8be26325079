#!/usr/bin/env python
from site_config.cli import main

if __name__ == "__main__":
    main()
