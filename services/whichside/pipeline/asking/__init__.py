"""What check, odd one out, describe and classify share. A solve takes `advice` too."""
