import Hub
import HubCore
import TestSupport

/// The tests that every player must pass. Each holds it to the features that it declares: what it declares works, and
/// what it does not is refused in the one way, and changes nothing.
///
/// A driver's test target runs them all, from a struct called `PlayerSuiteTests`:
///
///     @Test(arguments: PlayerCheck.allCases) func speaker(_ check: PlayerCheck) async throws {
///         try await check.run(on: SpeakerRig())
///     }
package enum PlayerCheck: CaseIterable, Sendable {
    case declarations
    case file, address, transport, seek, volume
    case skipping, playingOn, gapless, queueEdits
    case photos, video, live, links, groups, sources

    package func run(on rig: some PlayerRig, drivers: [any DeviceDriver.Type] = Hub.drivers) async throws {
        try await withHub(drivers: drivers) { hub in
            try await running({ try await rig.run(beside: hub) }) {
                try await run(in: PlayerTrial(rig, hub: hub))
            }
        }
    }

    private func run(in trial: PlayerTrial) async throws {
        switch self {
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
        }
    }
}
