import Glibc
import HearthBase

package enum Weekday: String, Codable, CaseIterable, Sendable {
    case mon, tue, wed, thu, fri, sat, sun

    /// - Parameter day: Counted from 1 January 1970, a Thursday.
    init(day: Int) { self = Self.allCases[((day + 3) % 7 + 7) % 7] }

    /// Reads `daily`, `weekdays`, `weekends`, `once`, or names and ranges such as `mon-wed,sat`.
    package static func days(in text: String) throws(Failure) -> [Weekday] {
        let sets = ["daily": allCases[...], "weekdays": allCases[..<5], "weekends": allCases[5...], "once": []]
        let names = ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"]
        var days = Set<Weekday>()
        for part in text.lowercased().split(separator: ",", omittingEmptySubsequences: false).map(\.trimmed) {
            if let set = sets[part] {
                days.formUnion(set)
                continue
            }
            let ends = part.split(separator: "-", omittingEmptySubsequences: false).map { word in
                names.firstIndex { word.count >= 3 && $0.hasPrefix(word) }
            }
            guard ends.count <= 2, let first = ends[0], let last = ends[ends.count - 1] else {
                throw Failure(
                    .invalid, "\"\(part)\" names no days.",
                    hint: "Give daily, weekdays, weekends, or days such as mon-wed,sat.")
            }
            days.formUnion((first...first + (last - first + 7) % 7).map { allCases[$0 % 7] })
        }
        return allCases.filter(days.contains)
    }
}

/// A time on the wall clock, on some days of the week.
struct AlarmTime: Equatable {
    private static let day = 86_400

    /// Since midnight.
    let minutes: Int
    /// Empty for any day.
    let days: [Weekday]

    /// Reads `7:30`, `07:30` or `7:30pm`.
    static func minutes(in text: String) throws(Failure) -> Int {
        guard let parts = text.trimmed.lowercased().wholeMatch(of: #/([0-9]{1,2})(?:[:.]([0-9]{2}))? ?(am|pm)?/#),
            let hour = Int(parts.1), let minute = Int(parts.2 ?? "0"), minute < 60,
            (parts.3 == nil ? 0...23 : 1...12).contains(hour)
        else { throw Failure(.invalid, "\"\(text)\" is not a time of day.", hint: "Give one like 7:30 or 19:05.") }
        return (parts.3.map { hour % 12 + ($0 == "pm" ? 12 : 0) } ?? hour) * 60 + minute
    }

    /// Such as `07:30`.
    var text: String { [minutes / 60, minutes % 60].map { ($0 < 10 ? "0" : "") + String($0) }.joined(separator: ":") }

    /// When it is next due. A time that the clocks pass twice counts the first time. One that they skip is due when it
    /// would have been without the change.
    ///
    /// - Parameters:
    ///   - moment: In seconds since 1970, as is the result.
    ///   - offset: How many seconds the wall clock is ahead of UTC at a moment.
    func next(after moment: Int, offset: (Int) -> Int = LocalZone.offset) -> Int? {
        let today = (moment + offset(moment)) / Self.day
        for day in (today - 1...today + 8) where days.isEmpty || days.contains(Weekday(day: day)) {
            let wall = day * Self.day + minutes * 60
            let candidates = [wall - offset(wall - Self.day), wall - offset(wall + Self.day)]
            let due = candidates.filter { $0 + offset($0) == wall }.min() ?? candidates[0]
            if due > moment { return due }
        }
        return nil
    }
}

/// This machine's time zone. FoundationEssentials knows no zone's rules, so the C library is asked.
enum LocalZone {
    static func offset(at moment: Int) -> Int { fields(at: moment).tm_gmtoff }

    /// Such as `CET`.
    static func name(at moment: Int) -> String { fields(at: moment).tm_zone.map { String(cString: $0) } ?? "UTC" }

    private static func fields(at moment: Int) -> tm {
        // The owner may have chosen another zone since the hub started.
        tzset()
        var time = time_t(moment)
        var fields = tm()
        localtime_r(&time, &fields)
        return fields
    }
}
