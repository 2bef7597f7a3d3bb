import AirPlayKit
import HearthBase
import HubCore
import MediaModel
import Synchronization

/// One AirPlay speaker, across all its sessions.
///
/// This file has its volume and its password. `AirPlaySpeaker+Sound.swift` plays to it, and
/// `AirPlaySpeaker+Display.swift` tells it what that is.
final class AirPlaySpeaker: Sendable {
    struct State {
        /// Set while a group holds it.
        var schedule: PacketSchedule?
        var session: AirPlaySession?
        var display: GroupDisplay?
        /// Whether its group has said, during this session, that it has stopped.
        var isDismissed = false
        /// Whether its group has something to play for which no session has begun.
        var isCalled = false
        /// Whether the session has opened, and is not being ended.
        var isStreaming = false
        var isMuted = false

        var hasSound: Bool { schedule?.span != nil }
        /// Whether sound waits for a session.
        var isAwaited: Bool { hasSound && !isStreaming }
    }

    /// For one that has never been set, and does not tell its own.
    private static let firstVolume = 40

    let record: FacetRecord
    let location: SpeakerLocation
    let ports: ReturnPorts
    let core: Core
    let state = Mutex(State())
    /// Ticks when there is more sound, or less.
    let soundChanges = Broadcast<Void>()
    /// Ticks when there is something else to show, and when sound or streaming begins or ends.
    let displayChanges = Broadcast<Void>()
    let happenings = Broadcast<OutputNews>()

    init(_ record: FacetRecord, at location: SpeakerLocation, ports: ReturnPorts, core: Core) {
        self.record = record
        self.location = location
        self.ports = ports
        self.core = core
    }

    var clock: any SoundClock { core.options.soundClock }
    var hasSession: Bool { state.withLock { $0.session != nil } }
}

extension AirPlaySpeaker: VolumeControl {
    func loudness() throws -> (level: Int?, isMuted: Bool?) { (try level(), state.withLock(\.isMuted)) }

    func setVolume(_ level: Int) async throws {
        try core.devices.keptVolumes.set(level.asVolume, of: record.id)
        try await tellVolume()
    }

    func changeVolume(by steps: Int) async throws {
        try await setVolume((level() ?? Self.firstVolume) + steps.asVolumeChange)
    }

    func setMuted(_ isMuted: Bool?) async throws {
        state.withLock { $0.isMuted = isMuted ?? !$0.isMuted }
        try await tellVolume()
    }

    /// Some stay silent until they are told a volume.
    func setFirstVolume(of session: AirPlaySession) async throws {
        if try level() == nil {
            let own = try await session.volume() ?? Self.firstVolume
            attempt("Saving a speaker's volume") {
                // The user may have set one while it was being asked.
                if try level() == nil { try core.devices.keptVolumes.set(own, of: record.id) }
            }
        }
        try await tellVolume()
    }

    /// What it is to be told. Nil if it has never been set.
    func wantedLevel() throws -> Int? { try state.withLock(\.isMuted) ? 0 : level() }

    private func level() throws -> Int? { try core.devices.keptVolumes.level(of: record.id) }

    /// Without a session there is nobody to tell, and the next one begins with it.
    private func tellVolume() async throws {
        happenings.send(.loudnessChanged)
        try await state.withLock(\.session)?.setVolume(wantedLevel() ?? Self.firstVolume)
    }
}

extension AirPlaySpeaker: PasswordTaker {
    func password() throws -> String? { try core.devices.credentials.secret(of: record.id) }

    func setPassword(_ password: String?) async throws {
        if let password, try await !RTSPConnection.isAdmitted(at: location.endpoint, password: password) {
            throw Failure(.forbidden, "It does not accept that password.")
        }
        try core.devices.credentials.set(password, of: record.id)
    }

    /// Throws unless it answers, and lets the hub in.
    func checkAdmission() async throws {
        guard try await RTSPConnection.isAdmitted(at: location.endpoint, password: password()) else {
            throw Failure.airPlayPassword
        }
    }
}
