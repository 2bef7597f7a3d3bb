import CScreen
import Glibc
import HearthBase
import MediaModel
import Synchronization

/// Captures a screen and its sound, and encodes each rendition once for all its viewers.
///
/// One thread takes each picture from the screen to the sockets, with no queue on the way.
package final class ScreenCapture: LiveSource {
    /// What the threads of one run share.
    private final class Run: Sendable {
        let output: any LiveOutput
        let lastSound = Mutex<ContinuousClock.Instant?>(nil)
        private let hasEnded = Atomic(false)

        init(output: any LiveOutput) { self.output = output }

        var isOn: Bool { !hasEnded.load(ordering: .relaxed) }
        func end() { hasEnded.store(true, ordering: .relaxed) }
    }

    /// False if sound is switched off, or there is no sound server.
    package let hasSound: Bool
    package let makesKeyframes = true

    private let screen: SharedScreen
    private let encoder: EncoderChoice
    private let frameInterval: Duration
    private let soundPackets = Atomic(0)

    package init(screen: SharedScreen, encoder: EncoderChoice, frameRate: Int, wantsSound: Bool) {
        self.screen = screen
        self.encoder = encoder
        // A little short, so that a source at exactly this rate is never made to wait.
        frameInterval = .seconds(0.97 / Double(frameRate))
        hasSound = wantsSound && SoundSource.isAvailable
    }

    package func run(into output: any LiveOutput) async throws {
        let run = Run(output: output)
        let outcome = Promise<Void>()
        startThread(named: "screen") { outcome.resolve(Result { try self.capturePictures(run) }) }
        if hasSound { startThread(named: "sound") { self.captureSound(run) } }
        do {
            try await outcome.value
        } catch {
            run.end()
            // A display that has hung must not keep the process from ending.
            await despiteCancellation(within: .seconds(1)) { try await outcome.value }
            throw error
        }
    }

    private func capturePictures(_ run: Run) throws {
        let source = try screen.open()
        let picture = Picture()
        Log.detail("Capture has started.")
        let encodings = Encodings(h264: encoder)
        var nextCapture = ContinuousClock.now
        while run.isOn {
            let wait = nextCapture - .now
            if wait > .zero { usleep(UInt32(clamping: Int(wait.inSeconds * 1e6))) }
            let changes = try source.update(picture)
            let now = ContinuousClock.now
            // The frame rate is a limit on average: a change after a pause is taken at once.
            if !changes.isEmpty { nextCapture = max(nextCapture + frameInterval, now - frameInterval) }
            guard picture.width > 0 else { continue }

            try encodings.send(
                picture, changed: changes, at: now, lastSound: run.lastSound.withLock { $0 },
                for: run.output.demands(usage: encodings.usage), to: run.output)
        }
        Log.detail("Capture has stopped.")
    }

    private func captureSound(_ run: Run) {
        var source = SoundSource()
        while run.isOn {
            guard let packet = source?.read(number: soundPackets.add(1, ordering: .relaxed).newValue) else {
                // The picture goes on alone until the sound server is back.
                sleep(1)
                source = SoundSource()
                continue
            }
            if !packet.isSilent { run.lastSound.withLock { $0 = packet.capturedAt } }
            run.output.send(packet)
        }
    }
}
