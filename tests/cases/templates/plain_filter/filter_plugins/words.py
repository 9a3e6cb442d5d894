class FilterModule:
    def filters(self):
        return {"plural": lambda count, noun, ending="s": f"{count} {noun}{'' if count == 1 else ending}"}
