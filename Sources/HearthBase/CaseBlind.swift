extension StringProtocol {
    /// Compares as protocols do: ASCII letters in either case, everything else exactly. It allocates nothing.
    @inlinable package func equalsIgnoringCase(_ other: some StringProtocol) -> Bool {
        guard utf8.count == other.utf8.count else { return false }
        return utf8.elementsEqual(other.utf8) { ours, theirs in
            let isOtherCase = ours ^ theirs == 0x20 && (0x61...0x7A).contains(ours | 0x20)
            return ours == theirs || isOtherCase
        }
    }
}
