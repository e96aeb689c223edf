"""The one path of proof: recording R's calls, replaying them, comparing and reporting."""
