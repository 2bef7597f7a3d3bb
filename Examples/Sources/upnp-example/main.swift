// upnp-example URL: plays an address on the first renderer that it finds.
import UPnPKit

guard let url = CommandLine.arguments.dropFirst().first else { fatalError("usage: upnp-example URL") }
if let renderer = await MediaRenderer.discover().first {
    try await renderer.play(url, title: "An example")
    print(renderer.name)
} else {
    print("No renderer answered.")
}
