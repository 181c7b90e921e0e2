class FreedBlocks:
    def holds(self, address: int) -> bool:
        return False
