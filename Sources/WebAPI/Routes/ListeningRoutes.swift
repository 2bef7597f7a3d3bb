import HearthBase
import Hub
import HubCore
import HubLive
import MediaModel

extension API {
    static let listening: [any AnyOperation] = [
        addListener, reportLatency, removeListener, listeningStatus, setLipSync, followSound, addRoom, removeRoom,
        followRoom,
    ]

    struct ListeningOffer: Message {
        var device: String?
        /// A WebRTC offer to receive audio, as SDP.
        var offer: String
    }

    struct ListeningAnswer: Message {
        var id: String
        var answer: String
    }

    struct OnListener: Message {
        var id: String
    }

    package struct ListenerLatency: Message {
        package var id: String
        /// The milliseconds from a packet's arrival to its sound; left out until that is known.
        package var latency: Int?

        package init(_ latency: Int, of id: String) {
            self.id = id
            self.latency = latency
        }
    }

    package struct LipSyncOffset: Message {
        package var device: String?
        /// Milliseconds by which the picture is held back further. Raise it when the sound is late.
        package var offset: Int

        package init(_ offset: Int, on device: String?) {
            self.device = device
            self.offset = offset
        }
    }

    package struct SoundRequest: Message {
        package var device: String?
        /// Chosen by the listener, for its reports of latency.
        package var id: String

        package init(id: String, on device: String?) {
            self.device = device
            self.id = id
        }
    }

    package struct ListeningRoom: Message {
        package var device: String?
        /// The player that is to play the device's sound.
        package var room: String

        package init(_ room: String, to device: String?) {
            self.device = device
            self.room = room
        }
    }

    package struct SoundItem: Message {
        package var number: Int
        /// In base64.
        package var opus: String
    }

    static let addListener = Operation<ListeningOffer, ListeningAnswer>(
        "POST /devices/{device}/listeners", "Listen to a TV's sound through WebRTC"
    ) { input, call in
        let (id, answer) = try await call.hub.listening.addBrowser(
            offer: input.offer, from: call.request, to: input.device)
        return ListeningAnswer(id: id, answer: answer)
    }

    package static let reportLatency = Operation<ListenerLatency, ListeningStatus>(
        "PUT /listeners/{id}", "Report a listener's latency, which the TV's picture then follows"
    ) { input, call in
        try call.hub.listening.report(latency: input.latency, of: input.id)
    }

    static let removeListener = Operation<OnListener, Nothing>("DELETE /listeners/{id}", "Stop listening") {
        input, call in
        await call.hub.listening.removeBrowser(input.id)
        return Nothing()
    }

    package static let listeningStatus = Operation<OnDevice, ListeningStatus>(
        "GET /devices/{device}/listening", "Tell how many are listening, and the lip sync"
    ) { input, call in
        try await call.hub.listening.status(of: input.device)
    }

    package static let setLipSync = Operation<LipSyncOffset, ListeningStatus>(
        "PUT /devices/{device}/listening", "Adjust and save the lip sync"
    ) { input, call in
        try await call.hub.listening.setOffset(input.offset, of: input.device)
    }

    static let addRoom = Operation<ListeningRoom, ListeningStatus>(
        "PUT /devices/{device}/listening/rooms/{room}", "Play a TV's sound on a player"
    ) { input, call in
        try await call.hub.listening.start(input.device, in: input.room)
    }

    static let removeRoom = Operation<ListeningRoom, ListeningStatus>(
        "DELETE /devices/{device}/listening/rooms/{room}", "Stop playing a TV's sound on a player"
    ) { input, call in
        try await call.hub.listening.stop(input.device, in: input.room)
    }

    package static let followRoom = Feed<ListeningRoom, ListeningStatus>(
        "POST /devices/{device}/sound/{room}", "Play a TV's sound on a player until the caller leaves",
        access: .commandLine
    ) { input, call, emit in
        try await call.hub.listening.follow(input.device, in: input.room, each: emit)
    }

    /// The command plays the sound itself, since a hub that runs as a service cannot reach its user's speakers.
    package static let followSound = Feed<SoundRequest, SoundItem>(
        "GET /devices/{device}/sound", "Receive a TV's sound as Opus packets", access: .commandLine
    ) { input, call, emit in
        let (packets, queue) = AsyncStream<LiveSound>.makeStream(bufferingPolicy: .bufferingNewest(100))
        try await race(
            { try await call.hub.listening.listen(to: input.device, as: input.id) { queue.yield($0) } },
            {
                for await packet in packets {
                    try await emit(SoundItem(number: packet.number, opus: packet.opus.base64))
                }
            })
    }
}
