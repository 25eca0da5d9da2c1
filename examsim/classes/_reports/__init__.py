"""Parts of a class's reports. `results` and `analysis` put them together."""
