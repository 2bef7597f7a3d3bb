import CScreen
import Glibc
import HearthNet
import Synchronization

/// Captures a screen and its sound for as long as anyone watches, encodes once, and hands the result to every viewer.
///
/// One thread takes each picture from the screen to the sockets, with no queue on the way.
package final class ScreenBroadcast: Sendable {
    /// A viewer's place in the broadcast. It ends with `leave()`.
    package struct Subscription: Sendable {
        fileprivate let id: Int
        fileprivate let broadcast: ScreenBroadcast

        package var tier: Tier { broadcast.state.withLock { $0.viewers[id]?.tier ?? .full } }
        package func requestKeyframe() { broadcast.state.withLock { $0.viewers[id]?.wantsKeyframe = true } }
        package func leave() { broadcast.state.withLock { $0.viewers[id] = nil } }
    }

    private struct Viewer {
        let sink: any ScreenSink
        var tier = Tier.full
        var wantsKeyframe = true
        /// Whether it has had a keyframe of its tier.
        var hasStarted = false
    }

    private struct State {
        var viewers: [Int: Viewer] = [:]
        var lastID = 0
        var isCapturing = false
        var isRecording = false
        var lastSound: ContinuousClock.Instant?
    }

    /// False if sound is switched off, or there is no sound server.
    package let hasSound: Bool

    private let screen: SharedScreen
    private let encoder: EncoderChoice
    private let frameInterval: Duration
    private let state = Mutex(State())
    private let failure = Promise<Void>()
    private let soundPackets = Atomic(0)

    package init(screen: SharedScreen, encoder: EncoderChoice, frameRate: Int, wantsSound: Bool) {
        (self.screen, self.encoder) = (screen, encoder)
        // A little short, so that a source at exactly this rate is never made to wait.
        frameInterval = .seconds(0.97 / Double(frameRate))
        hasSound = wantsSound && SoundSource.isAvailable
    }

    /// Returns only by throwing: when capture fails, or on cancellation.
    package func run() async throws { try await failure.value }

    package func subscribe(_ sink: any ScreenSink) -> Subscription {
        state.withLock { state in
            state.lastID += 1
            state.viewers[state.lastID] = Viewer(sink: sink)
            if !exchange(&state.isCapturing, with: true) {
                startThread(named: "screen") { do { try self.capturePictures() } catch { self.failure.fail(error) } }
            }
            if hasSound, !exchange(&state.isRecording, with: true) {
                startThread(named: "sound") { self.captureSound() }
            }
            return Subscription(id: state.lastID, broadcast: self)
        }
    }

    /// The viewers; with none, it notes that the calling thread is ending.
    private func viewers(orClear flag: WritableKeyPath<State, Bool>) -> [Int: Viewer]? {
        state.withLock { state in
            if state.viewers.isEmpty { state[keyPath: flag] = false }
            return state.viewers.isEmpty ? nil : state.viewers
        }
    }

    private func capturePictures() throws {
        let (source, picture) = (try screen.open(), Picture())
        Log.detail("Capture has started.")
        var (encodings, nextCapture) = ([Tier: Encoding](), ContinuousClock.now)
        while let viewers = viewers(orClear: \.isCapturing) {
            if case let wait = nextCapture - .now, wait > .zero { usleep(UInt32(clamping: Int(wait.inSeconds * 1e6))) }
            let (changes, now) = (try source.update(picture), ContinuousClock.now)
            // The frame rate is a limit on average: a change after a pause is taken at once.
            if !changes.isEmpty { nextCapture = max(nextCapture + frameInterval, now - frameInterval) }
            guard picture.width > 0 else { continue }

            let rates = viewers.mapValues { $0.sink.linkRate ?? LinkEstimate.range.upperBound }
            let demands = arrange(rates: rates, usage: Int(encodings[.full]?.usage ?? 0))
            for tier in Tier.allCases {
                encodings[tier] = demands[tier].map { _ in
                    encodings[tier] ?? Encoding(encoder, frameInterval: tier.frameInterval)
                }
                guard let demand = demands[tier],
                    let video = try encodings[tier]?.frame(of: picture, changed: changes, demand: demand, now: now)
                else { continue }
                deliver(video, of: picture, capturedAt: now, to: tier)
            }
        }
        Log.detail("Capture has stopped.")
    }

    /// Moves viewers to the tier that suits their links, and sums up what each tier's viewers need.
    private func arrange(rates: [Int: Int], usage: Int) -> [Tier: Encoding.Demand] {
        state.withLock { state in
            for (id, rate) in rates {
                guard let viewer = state.viewers[id] else { continue }
                let tier = viewer.tier.next(linkRate: rate, bestRate: rates.values.max() ?? rate, usage: usage)
                if tier != viewer.tier { state.viewers[id] = Viewer(sink: viewer.sink, tier: tier) }
            }
            var demands: [Tier: Encoding.Demand] = [:]
            for tier in Tier.allCases {
                let members = state.viewers.filter { $0.value.tier == tier }
                guard let rate = tier.rate(for: members.keys.compactMap { rates[$0] }) else { continue }
                var demand = Encoding.Demand(
                    bitsPerSecond: rate, wantsKeyframe: members.values.contains(where: \.wantsKeyframe))
                demand.keyframeInterval = members.values.compactMap(\.sink.keyframeInterval).min()
                demand.idleInterval = members.values.compactMap(\.sink.idleInterval).min() ?? demand.idleInterval
                demands[tier] = demand
            }
            return demands
        }
    }

    private func deliver(
        _ video: VideoFrame, of picture: Picture, capturedAt time: ContinuousClock.Instant, to tier: Tier
    ) {
        let isKeyframe = video.isKeyframe
        let (sinks, lastSound) = state.withLock { state in
            for (id, viewer) in state.viewers where isKeyframe && viewer.tier == tier {
                state.viewers[id] = Viewer(sink: viewer.sink, tier: tier, wantsKeyframe: false, hasStarted: true)
            }
            return (state.viewers.values.filter { $0.tier == tier && $0.hasStarted }.map(\.sink), state.lastSound)
        }
        let frame = ScreenFrame(
            video: video, width: picture.width, height: picture.height, capturedAt: time,
            hasSound: lastSound.map { time - $0 < .seconds(5) } ?? false)
        for sink in sinks { sink.send(frame) }
    }

    private func captureSound() {
        var source = SoundSource()
        while viewers(orClear: \.isRecording) != nil {
            guard let packet = source?.read(number: soundPackets.add(1, ordering: .relaxed).newValue) else {
                // The picture goes on alone until the sound server is back.
                sleep(1)
                source = SoundSource()
                continue
            }
            let sinks = state.withLock { state in
                if !packet.isSilent { state.lastSound = packet.capturedAt }
                return state.viewers.values.map(\.sink)
            }
            for sink in sinks { sink.send(packet) }
        }
    }
}
