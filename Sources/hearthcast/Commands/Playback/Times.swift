import HearthBase
import MediaModel

/// `3:05`, or `1:03:05`.
func clockTime(_ seconds: Double) -> String {
    let full = ClockTime.format(seconds)
    return seconds >= 3600 ? full : String(full.dropFirst(seconds >= 600 ? 2 : 3))
}

/// Reads `90`, `1:30`, `1:02:03` or `1m30s`.
func seconds(in text: some StringProtocol) throws -> Double {
    guard let seconds = ClockTime.parse(String(text)) ?? secondsWithUnits(in: text.lowercased()) else {
        throw Failure(.invalid, "\"\(text)\" is not a time.", hint: "Give one like 90, 1:30 or 1m30s.")
    }
    return seconds
}

private func secondsWithUnits(in text: String) -> Double? {
    var rest = text.filter { !$0.isWhitespace }[...]
    var total: Double?
    for (unit, length): (Character, Double) in [("h", 3600), ("m", 60), ("s", 1)] {
        guard let (digits, after) = rest.split(once: unit) else { continue }
        guard digits.count <= 9, digits.allSatisfy({ $0.isNumber || $0 == "." }), let count = Double(digits) else {
            return nil
        }
        total = (total ?? 0) + count * length
        rest = after
    }
    return rest.isEmpty ? total : nil
}
