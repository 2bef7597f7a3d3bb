import FoundationEssentials
import HearthBase
import HubCore
import MediaConversion
import MediaModel

/// What one model of player has failed on, so that the next such file is given the plan that worked.
struct Lessons: Sendable {
    /// As it is saved. It is frozen: a member is never renamed or removed, and a new one is optional.
    struct SavedLesson: Codable, Equatable {
        let level: Int
        let avoidedTypes: [String]
        /// In days since 1970.
        let day: Int
    }

    /// A failure may have been the network's, and firmware changes.
    private static let keptDays = 30
    private static let mostKinds = 200

    private let settings: Settings
    private let key: String

    init(of record: FacetRecord, settings: Settings) {
        self.settings = settings
        // Browsers of one model may still decode different things.
        key = "lessons.\(record.driver).\(record.isTransient ? record.id : record.model ?? record.id)"
    }

    /// What some media has in common with other media that would fare the same.
    static func kind(of item: MediaItem, for profile: PlayerProfile) -> String {
        let selection = TrackSelection(item, preference: LanguagePreference(), profile: profile)
        let streams = [selection.video, selection.audio].compactMap(\.self).map { stream in
            let isLarge = stream.size.map { !PictureSize.fullHD.holds($0) } ?? ((stream.sampleRate ?? 0) > 48_000)
            let traits = [stream.codec, stream.bitsPerSample.map(String.init), isLarge ? "large" : nil]
            return (traits + [(stream.channels ?? 0) > 2 ? "surround" : nil]).compactMap(\.self).joined(separator: "-")
        }
        let type = item.form.mimeType.map(MIMEType.canonical) ?? "unknown"
        return ([profile.name, item.info.kind.rawValue, type] + streams).joined(separator: " ")
    }

    func caution(for kind: String) -> Caution? {
        guard let lesson = all[kind], let level = Caution.Level(rawValue: lesson.level) else { return nil }
        return Caution(level, avoiding: Set(lesson.avoidedTypes))
    }

    /// Keeps the caution of a cue that took the place of one that failed.
    func learn(from cue: Cue) {
        guard let trial = cue.trial, trial.addresses.count > 1 else { return }
        let caution = trial.caution
        set(
            SavedLesson(level: caution.level.rawValue, avoidedTypes: caution.avoidedTypes.sorted(), day: Date.today),
            for: trial.kind)
    }

    /// When no plan works, the file was at fault and not the model.
    func unlearn(from cue: Cue) {
        if let trial = cue.trial, trial.addresses.count > 1 { set(nil, for: trial.kind) }
    }

    func forget() throws { try settings.set(nil, for: key) }

    private var all: [String: SavedLesson] {
        let saved: [String: SavedLesson] = attempt("Reading a model's lessons") { try settings.json(for: key) } ?? [:]
        return saved.filter { $0.value.day > Date.today - Self.keptDays }
    }

    private func set(_ lesson: SavedLesson?, for kind: String) {
        var lessons = all
        guard lesson == nil || lessons.count < Self.mostKinds else { return }
        lessons[kind] = lesson
        attempt("Saving a model's lessons") { try settings.setJSON(lessons.isEmpty ? nil : lessons, for: key) }
    }
}

extension Date {
    /// In days since 1970.
    static var today: Int { Int(clamping: Date.now.timeIntervalSince1970) / 86_400 }
}
