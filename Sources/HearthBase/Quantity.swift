/// What a number from outside measures. Each is checked here, where it enters, against the range that real values
/// have. That leaves room to add and multiply them, and whatever lies outside is a protocol's way to say "unknown".
package struct Quantity: Sendable {
    /// A petabyte is more than any file.
    package static let bytes = Quantity(0...1 << 50)
    /// Of entries, or a place among them.
    package static let count = Quantity(0...1 << 30)
    /// Up to 500 hours, which is short of the largest 32-bit number of milliseconds.
    package static let seconds = Quantity(0...1_800_000)
    package static let milliseconds = Quantity(0...1_800_000_000)
    /// On a device's own scale.
    package static let volume = Quantity(0...Int(Int16.max) - 1)
    package static let pixels = Quantity(1...1 << 17)
    package static let sampleRate = Quantity(1...50_000_000)
    package static let channels = Quantity(1...64)
    package static let bitsPerSample = Quantity(1...64)

    /// The largest 32-bit numbers stand for "unknown" or "endless" in every protocol.
    private static let unknown = [Int(Int32.max), Int(UInt32.max)]

    private let range: ClosedRange<Int>

    private init(_ range: ClosedRange<Int>) { self.range = range }

    package func holds(_ value: Int) -> Bool { range.contains(value) }

    /// Nil for anything but a whole number that this quantity can have.
    package func read(_ text: (some StringProtocol)?) -> Int? {
        text.flatMap { Int($0.trimmed) }.flatMap { range.contains($0) && !Self.unknown.contains($0) ? $0 : nil }
    }

    package func checked(_ value: Double?) -> Double? {
        value.flatMap { (Double(range.lowerBound)...Double(range.upperBound)).contains($0) ? $0 : nil }
    }
}
