import HearthBase
import HubCore
import HubLive
import MediaModel
import Synchronization
import WebAPI

private let listeningNote =
    "Listening. Ctrl-C gives the TV its sound back; `hearthcast listen offset` adjusts lip sync."

extension Command {
    static let listen = Command(
        "listen", summary: "Play a TV's sound on this machine or any player, in place of its speakers",
        options: [Option("on", "ROOM", help: "Play it on that player, and not on this machine's own output")],
        examples: ["listen", "listen -d bedroom", "listen --on kitchen"]
    ) { invocation in
        if let room = invocation.value(of: "on") { return try await listen(in: room, invocation) }
        let speaker = try await LocalListener()
        let id = [UInt8].random(count: 8).hex
        let hasSound = Promise<Void>()
        do {
            // The output is opened first, so that a machine without one never silences the TV.
            try await speaker.play {
                try await race(
                    {
                        try await invocation.follow(API.followSound, API.SoundRequest(id: id, on: invocation.device)) {
                            hasSound.succeed(())
                            speaker.send(LiveSound(opus: [UInt8](base64: $0.opus) ?? [], number: $0.number))
                        }
                    },
                    {
                        try await hasSound.value
                        Log.note(listeningNote)
                        try await reportLatency(of: speaker, as: id, invocation)
                    })
            }
        } catch  where Task.isCancelled {}
    }

    static let listenOffset = Command(
        "listen offset", "[MILLISECONDS]", summary: "Show or save the lip sync: raise it if the sound is late",
        examples: ["listen offset 150", "listen offset -40 -d bedroom"]
    ) { invocation in
        let status: ListeningStatus
        if let text = invocation.arguments.first {
            guard let offset = Int(text) else {
                throw Failure(.invalid, "\"\(text)\" is not a number of milliseconds.")
            }
            status = try await invocation.call(API.setLipSync, API.LipSyncOffset(offset, on: invocation.device))
        } else {
            status = try await invocation.call(API.listeningStatus, OnDevice(invocation.device))
        }
        try invocation.show(status, or: ["The offset is \(status.offset) ms."])
    }

    /// Under `--json`, prints the status each time that it changes.
    private static func listen(in room: String, _ invocation: Invocation) async throws {
        let told = Mutex<Set<String>>([])
        @Sendable func tellOnce(_ news: String) { if told.withLock({ $0.insert(news).inserted }) { Log.note(news) } }
        do {
            try await invocation.follow(API.followRoom, API.ListeningRoom(room, to: invocation.device)) { status in
                tellOnce(listeningNote)
                for room in status.rooms {
                    guard let latency = room.latency else { continue }
                    tellOnce(
                        room.warning
                            ?? "\(room.name) takes \(latency) ms, and the picture waits \(status.videoDelay) ms.")
                }
                try invocation.show(status, or: [])
            }
            if !Task.isCancelled { Log.note("The player was stopped, so listening has ended.") }
        } catch  where Task.isCancelled {}
    }

    private static func reportLatency(of speaker: LocalListener, as id: String, _ invocation: Invocation) async throws {
        while true {
            try await Task.sleep(for: .milliseconds(500))
            // A report that fails is not the news: the stream ends too, with the cause.
            guard let latency = speaker.latency?.inMilliseconds,
                let status = try? await invocation.call(API.reportLatency, API.ListenerLatency(latency, of: id))
            else { continue }
            Log.detail("The sound takes \(latency) ms, and the picture waits \(status.videoDelay) ms.")
        }
    }
}
