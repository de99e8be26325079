"""Fumen, version 115: the text in which players share stacks.

format    the digits, and how a page's parts are packed into them
pages     the pages that the digits hold
reading   a string or a link, to one position for each page
writing   a position, to a string of one page
"""
