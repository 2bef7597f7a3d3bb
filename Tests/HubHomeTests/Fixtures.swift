import FoundationEssentials
import HubCore
import MediaModel

extension PlayerStatus {
    init(
        _ state: PlaybackState, at position: Double? = nil, of duration: Double? = nil, kind: MediaKind = .audio,
        queue: String = "1", problem: String? = nil
    ) {
        let device = Device(departedPlayer: "a", name: "Bedroom", lastSeen: .now)
        self.init(PlayerReport(state: state), of: device) { _ in nil }
        self.position = position
        self.duration = duration
        self.kind = kind
        self.problem = problem
        queueVersion = queue
    }
}
