"""All that is done once for a keeper, in Python, to make the asset that `cleansheet.runtime` plays."""
