// swift-tools-version: 6.0
import PackageDescription

// Set HEARTHCAST_GIT_URL to depend on the project by git, as another package would.
let hearthcast: Package.Dependency =
    Context.environment["HEARTHCAST_GIT_URL"].map { .package(url: $0, branch: "main") }
    ?? .package(name: "hearthcast", path: "..")

let package = Package(
    name: "Examples",
    dependencies: [hearthcast],
    targets: [
        .executableTarget(name: "roku-example", dependencies: [.product(name: "RokuKit", package: "hearthcast")]),
        .executableTarget(name: "upnp-example", dependencies: [.product(name: "UPnPKit", package: "hearthcast")]),
        .executableTarget(name: "beam-example", dependencies: [.product(name: "BeamKit", package: "hearthcast")]),
    ]
)
