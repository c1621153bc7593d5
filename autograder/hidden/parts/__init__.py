"""Correct code that several assignments share, cut into small parts so that each mistake can replace one."""
