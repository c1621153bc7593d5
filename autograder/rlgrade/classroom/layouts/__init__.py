"""One module for each way a download names its entries. Each has `hand_ins(download) -> list[HandIn]`."""
