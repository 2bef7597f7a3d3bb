import HearthBase
import HubCore
import MediaModel
import WebAPI

extension Command {
    static let status = Command(
        "status", summary: "Show what a player is doing",
        options: [Option("follow", short: "f", help: "Go on, with a line for each change")],
        examples: ["status -d kitchen", "status --follow --json"]
    ) { invocation in
        if invocation.has("follow") {
            return try await invocation.follow(API.followStatus, OnDevice(invocation.device)) { status in
                try invocation.show(
                    status,
                    or: [
                        ([status.headline] + status.details.map { $0.joined(separator: ": ") }).joined(separator: "; ")
                    ])
            }
        }
        let status = try await invocation.call(API.status, OnDevice(invocation.device))
        try invocation.show(status, or: [status.headline] + table(status.details.map { [""] + $0 }))
    }
}

extension PlayerStatus {
    /// A label and a value for each thing that is known.
    fileprivate var details: [[String]] {
        let modes = [shuffle == true ? "shuffle" : nil, repeats.flatMap { $0 == .off ? nil : "repeat \($0.rawValue)" }]
        let rows: KeyValuePairs<String, String?> = [
            "Album": album,
            "Format": delivery.flatMap { delivery in delivery.reason.map { "\(delivery.summary). \($0)" } },
            "Sound": tracks?.audio.first(where: \.selected)?.label,
            "Subtitles": tracks.flatMap {
                $0.subtitles.isEmpty ? nil : $0.subtitles.first(where: \.selected)?.label ?? "off"
            },
            "Queue": queueIndex.flatMap { index in queueLength.map { "\(index + 1) of \($0)" } },
            "Next": next?.title,
            "Mode": modes.compactMap(\.self).joined(separator: ", ").nonEmpty,
            "Volume": volume.map { "\($0)" + (muted == true ? ", muted" : "") },
            "Problem": problem,
        ]
        return rows.compactMap { label, value in value.map { [label, $0] } }
    }
}
