"""What the questions beside a solve share: check, odd one out, describe and classify."""
