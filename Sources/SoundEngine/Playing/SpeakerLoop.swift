import HearthBase
import MediaModel

/// What a `SyncedSpeaker` does on its thread: it keeps the card open and written.
final class SpeakerLoop {
    private static let tick = Microseconds(milliseconds: 20)
    /// Until the card's clock is known, it is read this often.
    private static let quickTick = Microseconds(milliseconds: 2)
    private static let retryTime = Microseconds(milliseconds: 250)
    /// What a packet needs beyond the card's own delay: to be decoded, for the card to ask for its next piece, and for
    /// a busy machine to get round to it.
    private static let margin = Microseconds(milliseconds: 45)
    /// Packets that are waiting keep their decoder, so a format may change only so often among them.
    private static let mostFormats = 8

    private let device: AudioDevice
    private let announce: (Microseconds?) -> Void
    private let clock = MonotonicClock()
    private(set) var playout: TimedPlayout
    private var card: SoundCard?
    private var decoder: PacketDecoder?
    /// The formats that have been started since no packet was waiting, each with its header.
    private var starts: [StreamEvent] = []
    private var nextTry = 0
    private var leadTime: Microseconds?

    init(device: AudioDevice, rate: Int, announce: @escaping (Microseconds?) -> Void) {
        self.device = device
        self.announce = announce
        playout = TimedPlayout(rate: rate)
    }

    /// How long it may wait before the next step.
    var pause: Microseconds {
        card == nil ? max(0, nextTry - clock.now) : playout.card.isSettled ? Self.tick : Self.quickTick
    }

    func obey(_ order: SyncedSpeaker.Order) {
        switch order {
        case .leaderClock(let estimate): playout.leader = estimate
        case .gains(let gains): playout.gains = gains
        case .stream(.start(let format, let header)): start(format, header: header)
        case .stream(.sound(let packets)):
            guard let decoder, playout.waitingBytes < 2 * SyncedSpeaker.capacity else { return }
            for packet in packets { playout.append(packet, decode: decoder.decode) }
        case .stream(.clear), .stream(.end): playout.clear()
        }
    }

    func step() {
        guard card != nil || clock.now >= nextTry else { return }
        do {
            let card = try card ?? SoundCard(device, rate: playout.rate)
            self.card = card
            let reading = try card.readClock()
            let (frame, samples) = playout.fill(from: reading.frame, heardAt: reading.heardAt, reserve: card.reserve)
            try card.write(samples, at: frame)
            if playout.card.isSettled { note(delay: Microseconds(clamping: reading.heardAt) - clock.now) }
        } catch {
            if playout.waitingBytes > 0 { Log.complain("\(Failure(error))") }
            closeCard()
            nextTry = clock.now + Self.retryTime
        }
    }

    private func start(_ format: SoundFormat, header: [UInt8]) {
        guard starts.last != .start(format, header: header) else { return }
        if starts.count >= Self.mostFormats { playout.clear() }
        starts = (playout.waitingBytes == 0 ? [] : starts) + [.start(format, header: header)]
        do { decoder = try PacketDecoder(format, header: header) } catch {
            decoder = nil
            Log.complain("A leader's sound is not played. \(Failure(error))")
        }
        guard format.rate != playout.rate else { return }
        let former = exchange(&playout, with: TimedPlayout(rate: format.rate))
        playout.leader = former.leader
        playout.gains = former.gains
        closeCard()
    }

    private func closeCard() {
        card = nil
        playout.forgetCard()
        if leadTime.take() != nil { announce(nil) }
    }

    /// A card's delay rises and falls as it takes its pieces, so the lead time is let fall only by much.
    private func note(delay: Microseconds) {
        let needed = max(0, delay) + Self.margin
        if let leadTime, needed <= leadTime, needed > leadTime / 3 { return }
        leadTime = needed + Microseconds(milliseconds: 5)
        announce(leadTime)
    }
}
