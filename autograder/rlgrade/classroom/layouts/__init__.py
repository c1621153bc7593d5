"""One module for each way a download names its entries. Each has a function `hand_ins`."""
