import HearthBase
import HearthNet
import MediaEngine
import MediaLibrary
import MediaReading

/// How the player answers the engine's news: moving on, skipping what is broken, and reconnecting.
extension PlayerState {
    /// With waits that double up to half a minute, this covers about seven minutes without a connection.
    static let reconnectionLimit = 20
    /// Lists may name lists, and so themselves.
    static let nestedListLimit = 4
    /// After this many seconds, a stream counts as sound and earlier trouble is forgotten.
    private static let provenAfter = 5.0

    mutating func hear(_ event: PlayerEvent) {
        if event.news == .followed { return followed(by: event.ticket) }
        guard event.ticket == loadedTicket else { return }
        switch event.news {
        case .buffering:
            if isActive { phase = .buffering }
        case .playing:
            if isActive { phase = .playing }
            failure = nil
            progress.hasPlayed = true
        case .details(let details):
            if details != progress.details { progress.detailsCount &+= 1 }
            progress.details = details
        case .position(let seconds):
            progress.position = seconds
            if seconds >= Self.provenAfter {
                failuresInARow = 0
                progress.reconnections = 0
            }
        case .streamTitle(let title):
            if title != progress.streamTitle { progress.titleCount &+= 1 }
            progress.streamTitle = title
        case .ended: ended()
        case .failed(let failure): failed(failure)
        case .list(let addresses): open(list: addresses)
        case .dismissed: halt()
        case .followed, .text: break
        }
    }

    private mutating func followed(by ticket: Int) {
        guard let loaded = loadedTicket, ticket > loaded else { return }
        // The list may have been edited after the engine had joined the tracks.
        guard let upcoming, upcoming.ticket == ticket else { return advance(to: successor) }
        move(to: upcoming.successor)
        loadedTicket = ticket
        self.upcoming = nil
        failuresInARow = 0
        progress.hasPlayed = true
    }

    private mutating func ended() {
        if isLive { return failed(Failure(.disconnected, "The station ended the stream.")) }
        failuresInARow = 0
        if hasMoreParts { loadNextPart() } else { advance(to: successor) }
    }

    private mutating func failed(_ cause: Failure) {
        failure = cause
        complaint = "Cannot play \(track?.uri.prefix(200) ?? ""). \(cause)"
        guard cause.kind != .system else { return halt() }
        let lostStation = isLive && progress.hasPlayed
        if lostStation, progress.reconnections < Self.reconnectionLimit {
            progress.position = 0
            load(delay: min(30, 0.25 * Double(1 << progress.reconnections)))
            progress.reconnections += 1
            return
        }
        if hasMoreParts { return loadNextPart(delay: 0.1) }

        // Each entry gets one try, ever more slowly, so that a list of bad ones ends.
        failuresInARow += 1
        let entries = source == .playlist ? playlist.ids.count : nextCast == nil ? 0 : Int.max
        guard failuresInARow < entries, let following else {
            progress.parts = []
            progress.part = 0
            progress.listsOpened = 0
            return halt()
        }
        advance(to: following, delay: min(1, 0.1 * Double(failuresInARow - 1)))
    }

    private mutating func advance(to successor: Successor?, delay: Double = 0) {
        guard let successor else { return finish() }
        move(to: successor)
        load(paused: phase == .paused, delay: delay)
    }

    private mutating func loadNextPart(delay: Double = 0) {
        progress.part += 1
        progress.position = 0
        progress.details = nil
        load(paused: phase == .paused, delay: delay)
    }

    /// Turns the news of a text into that of the addresses in it, which may take too long for the player's actor.
    static func readingList(in event: PlayerEvent) async -> PlayerEvent {
        guard case .text(let text, let url) = event.news else { return event }
        let addresses = await attempt("Reading the playlist at \(url)") {
            try await computing(size: text.count) { () -> [String] in
                let found = try PlaylistFile.webEntries(in: text, from: WebAddress(url))
                return found.contains { $0.entry.location.hasPrefix("<") } ? [] : found.map(\.address.description)
            }
        }
        return PlayerEvent(event.ticket, .list(addresses ?? []))
    }

    /// Puts a list's entries in the place of the address that held it.
    private mutating func open(list addresses: [String]) {
        guard !addresses.isEmpty else {
            return failed(Failure(.unsupported, "It is a web page, or a playlist with no web address in it."))
        }
        guard progress.listsOpened < Self.nestedListLimit else {
            return failed(Failure(.limit, "The address leads through more than \(Self.nestedListLimit) playlists."))
        }
        progress.listsOpened += 1
        let rest = progress.parts.dropFirst(progress.part + 1)
        progress.parts = Array((addresses + rest).prefix(Limits.queueEntries))
        progress.part = 0
        load(paused: phase == .paused)
    }
}
