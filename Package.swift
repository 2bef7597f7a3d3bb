// swift-tools-version: 6.2
import PackageDescription

/// A C library from the system, found through pkg-config.
func system(_ name: String, pkgConfig: String? = nil, apt: String...) -> Target {
    .systemLibrary(name: name, pkgConfig: pkgConfig, providers: [.apt(apt)])
}

func tests(of module: String, with others: Target.Dependency...) -> Target {
    .testTarget(name: module + "Tests", dependencies: [.target(name: module), "TestSupport"] + others)
}

let cLibraries: [Target] = [
    system("CCrypto", pkgConfig: "libcrypto", apt: "libssl-dev"),
    system("CCurl", apt: "libcurl4-openssl-dev"),
    system("CExpat", apt: "libexpat1-dev"),
    system("CGIO", pkgConfig: "gio-2.0", apt: "libglib2.0-dev"),
    system("CGStreamer", pkgConfig: "gstreamer-1.0", apt: "libgstreamer-plugins-base1.0-dev"),
    system("CMalloc", apt: "libc6-dev"),
    system("CMicroHTTPD", apt: "libmicrohttpd-dev"),
    system("COpus", apt: "libopus-dev"),
    system("CQREncode", apt: "libqrencode-dev"),
    system("CSQLite", apt: "libsqlite3-dev"),
    system("CSSL", apt: "libssl-dev"),
    system("CSystem", apt: "libc6-dev"),
    system("CWslay", apt: "libwslay-dev"),
    .target(name: "CICU"),
    .target(name: "CScreen", dependencies: ["CGStreamer"]),
    .target(name: "CTags", linkerSettings: [.linkedLibrary("tag")]),
]

// Imports point down only: docs/architecture.md explains each layer.
let modules: [Target] = [
    .executableTarget(
        name: "hearthcast",
        dependencies: [
            "WebAPI", "Hub", "Simulators", "MediaEngine", "MediaLibrary", "RokuKit", "UPnPKit", "HearthNet", "CMalloc",
        ]),
    .target(
        name: "WebAPI", dependencies: ["Hub", "MediaLibrary", "HearthNet", "HearthStore", "CQREncode"],
        plugins: ["EmbedWeb"]),
    .plugin(name: "EmbedWeb", capability: .buildTool()),
    .target(
        name: "Hub",
        dependencies: ["MediaEngine", "MediaLibrary", "RokuKit", "UPnPKit", "BeamKit", "HearthNet", "HearthStore"]),
    .target(name: "MediaEngine", dependencies: ["HearthNet", "CGStreamer", "CGIO", "COpus", "CScreen"]),
    .target(name: "MediaLibrary", dependencies: ["HearthNet", "HearthStore", "CTags"]),
    .target(name: "RokuKit", dependencies: ["HearthNet"]),
    .target(name: "UPnPKit", dependencies: ["HearthNet"]),
    .target(name: "BeamKit", dependencies: ["HearthNet"]),
    .target(
        name: "HearthNet",
        dependencies: ["CCrypto", "CCurl", "CExpat", "CICU", "CMicroHTTPD", "CSSL", "CSystem", "CWslay"]),
    .target(name: "HearthStore", dependencies: ["CSQLite"]),
    .target(name: "Simulators", dependencies: ["RokuKit", "UPnPKit", "HearthNet", "COpus"]),
]

let testing: [Target] = [
    .target(name: "TestSupport", dependencies: ["HearthNet"], path: "Tests/Support"),
    .executableTarget(name: "simulate", dependencies: ["Simulators"], path: "Tests/Simulate"),
    tests(of: "HearthNet"),
    tests(of: "HearthStore"),
    tests(of: "RokuKit", with: "Simulators"),
    tests(of: "UPnPKit"),
    tests(of: "BeamKit"),
    tests(of: "MediaLibrary"),
    tests(of: "MediaEngine"),
    tests(of: "Hub", with: "Simulators"),
    tests(of: "WebAPI"),
    tests(of: "hearthcast"),
    .testTarget(name: "FuzzTests", dependencies: ["Hub", "TestSupport"]),
]

let package = Package(
    name: "Hearthcast",
    products: [
        .executable(name: "hearthcast", targets: ["hearthcast"]),
        .library(name: "RokuKit", targets: ["RokuKit"]),
        .library(name: "UPnPKit", targets: ["UPnPKit"]),
        .library(name: "BeamKit", targets: ["BeamKit"]),
    ],
    targets: cLibraries + modules + testing,
    cxxLanguageStandard: .cxx17
)
