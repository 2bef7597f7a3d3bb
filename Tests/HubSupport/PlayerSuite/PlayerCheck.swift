import FoundationEssentials
import Hub
import HubCore
import SimulatorSupport
import TestSupport
import Testing

/// The tests that every player must pass. Each holds it to the features that it declares: what it declares works, and
/// what it does not is refused in the one way, and changes nothing.
///
/// A driver's test target runs them all, from a struct called `PlayerSuiteTests`:
///
///     @Test(arguments: PlayerCheck.allCases) func speaker(_ check: PlayerCheck) async throws {
///         try await check.run(on: SpeakerRig())
///     }
///
/// Each check has a mood. A slow player is slow throughout. One that is silent, endless or gone has a spell of that
/// first, and must then pass as usual.
package struct PlayerCheck: CaseIterable, Sendable, CustomTestStringConvertible {
    private enum Subject: CaseIterable {
        case declarations
        case file, address, transport, seek, volume
        case skipping, playingOn, gapless, queueEdits
        case photos, video, live, links, groups, sources
        case undoOfReplacing, undoAfterManyTries, undoOfEdits, undoOfStations, silence, undoWhileStopped
        /// Its spell comes in the middle of a queue.
        case spellInQueue
    }

    private let subject: Subject
    private let mood: Mood

    /// Each subject in the normal mood and in one other, by turns, and each kind of spell in a queue. With
    /// `HEARTHCAST_MOODS=all`, each subject in every mood.
    package static var allCases: [PlayerCheck] {
        let takesAll = ProcessInfo.processInfo.environment["HEARTHCAST_MOODS"] == "all"
        let others = Mood.allCases.filter { $0 != .normal }
        return Subject.allCases.enumerated().flatMap { index, subject in
            let moods =
                switch subject {
                case .spellInQueue: others.filter { !$0.obeys }
                default: takesAll ? Mood.allCases : [.normal, others[index % others.count]]
                }
            return moods.map { PlayerCheck(subject: subject, mood: $0) }
        }
    }

    package var testDescription: String { "\(subject), \(mood)" }

    package func run(on rig: some PlayerRig, drivers: [any DeviceDriver.Type] = Hub.drivers) async throws {
        try await withHub(drivers: drivers, soundClock: rig.soundClock) { hub in
            try await running({ try await rig.run(beside: hub) }) {
                if mood.obeys { try await rig.enter(mood) }
                let trial = try await PlayerTrial(rig, hub: hub)
                if !mood.obeys, subject != .spellInQueue { try await trial.goThroughSpell(of: mood) }
                try await run(in: trial)
            }
        }
    }

    private func run(in trial: PlayerTrial) async throws {
        switch subject {
        case .declarations: await trial.checkDeclarations()
        case .file: try await trial.checkFile()
        case .address: try await trial.checkAddress()
        case .transport: try await trial.checkTransport()
        case .seek: try await trial.checkSeek()
        case .volume: try await trial.checkVolume()
        case .skipping: try await trial.checkSkipping()
        case .playingOn: try await trial.checkPlayingOn()
        case .gapless: try await trial.checkGapless()
        case .queueEdits: try await trial.checkQueueEdits()
        case .photos: try await trial.checkPhotos()
        case .video: try await trial.checkVideo()
        case .live: try await trial.checkLive()
        case .links: try await trial.checkLinks()
        case .groups: try await trial.checkGroups()
        case .sources: try await trial.checkSources()
        case .undoOfReplacing: try await trial.checkUndoOfReplacing()
        case .undoAfterManyTries: try await trial.checkUndoAfterManyTries()
        case .undoOfEdits: try await trial.checkUndoOfEdits()
        case .undoWhileStopped: try await trial.checkUndoWhileStopped()
        case .undoOfStations: try await trial.checkUndoOfStations()
        case .silence: try await trial.checkSilence()
        case .spellInQueue: try await trial.checkSpellInQueue(of: mood)
        }
    }
}
