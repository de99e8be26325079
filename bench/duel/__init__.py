"""What a judged, stored and delivered move costs, beside two stock Channels consumers."""
