import HearthBase

/// A time within some media, written `H:MM:SS` with an optional fraction.
package enum ClockTime {
    /// Devices that do not know a time send the largest 32-bit number of seconds or milliseconds (596 hours).
    private static let longestPlausible = 500.0 * 3600

    /// Seconds, or nil for `NOT_IMPLEMENTED`, an empty string and the like. `MM:SS` and plain seconds are read too.
    package static func parse(_ text: String) -> Double? {
        let halves = text.trimmed.trimmingPrefix("+").split(separator: ".", omittingEmptySubsequences: false)
        guard let clock = halves.first?.split(separator: ":", omittingEmptySubsequences: false),
            halves.count <= 2, clock.count <= 3
        else { return nil }
        var seconds = 0.0
        for field in clock {
            guard field.first != "-", let value = UInt32(field) else { return nil }
            seconds = seconds * 60 + Double(value)
        }
        if halves.count == 2 {
            guard let fraction = fraction(halves[1]) else { return nil }
            seconds += fraction
        }
        return seconds < longestPlausible ? seconds : nil
    }

    /// `H:MM:SS`, or `H:MM:SS.mmm`.
    package static func format(_ seconds: Double, milliseconds: Bool = false) -> String {
        let total = seconds.isFinite ? Int((min(max(seconds, 0), longestPlausible) * 1000).rounded()) : 0
        let minutes = String(total / 60_000 % 60, digits: 2)
        let clock = "\(total / 3_600_000):\(minutes):\(String(total / 1000 % 60, digits: 2))"
        return milliseconds ? "\(clock).\(String(total % 1000, digits: 3))" : clock
    }

    /// Decimal digits, or the standard's other form, `1/4`.
    private static func fraction(_ text: Substring) -> Double? {
        let parts = text.split(separator: "/")
        if parts.count == 2, let top = UInt32(parts[0]), let bottom = UInt32(parts[1]), top < bottom {
            return Double(top) / Double(bottom)
        }
        return text.utf8.allSatisfy { (0x30...0x39).contains($0) } ? Double("0.\(text)0") : nil
    }
}
