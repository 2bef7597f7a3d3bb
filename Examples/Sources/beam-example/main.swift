// beam-example ADDRESS: pairs with a BeamRoom host and reports the first H.264 frame that it sends.
import BeamKit

let viewer = try BeamViewer(address: CommandLine.arguments.dropFirst().first ?? "127.0.0.1")
print("The host's owner sees the code", viewer.code)

let (events, sink) = AsyncStream<BeamViewer.Event>.makeStream()
let watching = Task {
    defer { sink.finish() }
    try await viewer.run { sink.yield($0) }
}
for await case .frame(let frame) in events {
    print("A keyframe of", frame.units.count, "NAL units")
    watching.cancel()
    break
}
