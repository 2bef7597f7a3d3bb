import HearthBase
import HearthNet
import Hub
import HubCore
import HubTestSupport
import MediaModel
import SimulatorSupport
import TestSupport

@testable import HubLocal

/// A browser tab that obeys the hub's commands and reports after each, as the web app does.
///
/// It has no replies to withhold or to draw out: while silent or endless it loses its commands and sends no report.
/// While gone it has no connection, and so is no device.
actor TabRig: PlayerRig {
    private static let id = "tab1"

    nonisolated let features: Set<Feature> = [.play, .audio, .video, .photos, .live, .seek, .volume]
    nonisolated let addresses: [String] = []
    nonisolated let repliesToCommands = false
    private let mood = MoodSwitch()
    private var isConnected = false
    private let deck = FakeDeck()
    private var tabs: Tabs?
    private var serial = 0
    private var track: Track?
    private var hasEnded = false

    func run(beside hub: Hub) async throws {
        tabs = hub.tabs
        deck.change { $0.volume = 100 }
        defer { deck.stop() }
        let types = ["audio/wav", "audio/mpeg", "video/mp4", "image/jpeg"]
        let offer = TabOffer(tab: Self.id, name: "Phone", types: types)
        while !Task.isCancelled {
            try await race(
                { try await hub.tabs.serve(offer, at: NetworkInterface.sealed.address) { try await self.take($0) } },
                { await self.mood.wait { $0 == .gone } })
            isConnected = false
            await mood.wait { @Sendable in $0 != .gone }
        }
    }

    func enter(_ mood: Mood) async throws {
        self.mood.set(mood)
        try await eventually("the tab is \(mood)") { @Sendable in await self.isConnected == (mood != .gone) }
    }

    func facts() -> PlayerFacts { deck.facts }

    func advance(by seconds: Double) throws {
        if deck.advance(by: seconds) { hasEnded = true }
        try report()
    }

    private func take(_ command: TabCommand) async throws {
        if mood.current.obeys, await mood.treatment() == .obey { try obey(command) }
        if command.action == .hello { isConnected = true }
    }

    private func obey(_ command: TabCommand) throws {
        serial = command.serial
        switch command.action {
        case .hello:
            break
        case .play:
            track = command.track
            if let track { deck.play(track) }
        case .pause:
            deck.pause()
        case .resume:
            deck.resume()
        case .stop:
            deck.stop()
        case .subtitles: break
        case .seek:
            deck.change { $0.position = command.position ?? 0 }
        case .volume:
            deck.change { facts in
                facts.volume = command.volume ?? facts.volume
                facts.isMuted = command.muted ?? facts.isMuted
            }
        }
        if [.play, .resume, .stop].contains(command.action) { hasEnded = false }
        try report()
    }

    private func report() throws {
        let facts = deck.facts
        try tabs?.hear(
            TabReport(
                tab: Self.id, serial: serial, state: PlaybackState(facts.state), track: track, position: facts.position,
                volume: facts.volume, muted: facts.isMuted, ended: hasEnded))
    }
}
