// swift-tools-version: 6.2
import PackageDescription

/// A file sees only the members of the modules that it imports itself.
let settings: [SwiftSetting] = [.enableUpcomingFeature("MemberImportVisibility")]

/// A C library from the system, found through pkg-config.
func system(_ name: String, pkgConfig: String? = nil, apt: String...) -> Target {
    .systemLibrary(name: name, pkgConfig: pkgConfig, providers: [.apt(apt)])
}

/// A module that may import just those named. The plug-in fails the build on any other import.
func module(_ name: String, imports: [String] = [], plugins: [Target.PluginUsage] = []) -> Target {
    .target(
        name: name, dependencies: imports.map { .target(name: $0) }, swiftSettings: settings,
        plugins: ["CheckImports"] + plugins)
}

func tests(of module: String, with others: [String] = []) -> Target {
    .testTarget(name: module + "Tests", dependencies: ([module, "TestSupport"] + others).map { .target(name: $0) })
}

let cLibraries: [Target] = [
    system("CCrypto", pkgConfig: "libcrypto", apt: "libssl-dev"),
    system("CCurl", apt: "libcurl4-openssl-dev"),
    system("CExpat", apt: "libexpat1-dev"),
    system("CGIO", pkgConfig: "gio-2.0", apt: "libglib2.0-dev"),
    system("CGStreamer", pkgConfig: "gstreamer-1.0", apt: "libgstreamer-plugins-base1.0-dev"),
    system("CLZ4", apt: "liblz4-dev"),
    system("CMalloc", apt: "libc6-dev"),
    system("CMicroHTTPD", apt: "libmicrohttpd-dev"),
    system("COpus", apt: "libopus-dev"),
    system("CQREncode", apt: "libqrencode-dev"),
    system("CSQLite", apt: "libsqlite3-dev"),
    system("CSSL", apt: "libssl-dev"),
    system("CSystem", apt: "libc6-dev"),
    system("CUTF8Proc", apt: "libutf8proc-dev"),
    system("CWslay", apt: "libwslay-dev"),
    .target(name: "CICU", cSettings: [.headerSearchPath("../CLazy")]),
    .target(name: "CProbe", cSettings: [.headerSearchPath("../CLazy")]),
    .target(
        name: "CScreen", dependencies: ["CGIO", "CGStreamer", "CSSL"], cSettings: [.headerSearchPath("../CLazy")],
        linkerSettings: [.linkedLibrary("vpx")]),
    .target(name: "CSound", cSettings: [.headerSearchPath("../CLazy")]),
    .target(name: "CSpawn"),
    .target(name: "CTags", linkerSettings: [.linkedLibrary("tag")]),
]

// Imports point down only: docs/contributing/architecture.md explains each layer.

/// The kits stand on these alone, so that their users need no SQLite.
let kitGround = ["HearthBase", "HearthNet", "MediaModel"]
let ground = kitGround + ["HearthStore"]
let core = ground + ["HubCore"]
let features = ["HubControl", "HubLive", "HubLocal", "HubRemotes"]
let household = ["HubRooms", "HubHome"]

let groundModules = [
    module("HearthBase", imports: ["CCrypto", "CICU", "CSystem"]),
    module(
        "HearthNet", imports: ["HearthBase", "CCurl", "CExpat", "CMicroHTTPD", "CSpawn", "CSSL", "CSystem", "CWslay"]),
    module("HearthStore", imports: ["HearthBase", "CSQLite", "CUTF8Proc"]),
    module("MediaModel", imports: ["HearthBase", "HearthNet"]),
]

let hubModules = [
    module("MediaEngine", imports: ground + ["CGStreamer", "CGIO", "COpus", "CScreen"]),
    module("MediaReading", imports: ground + ["CProbe", "CTags"]),
    module("MediaLibrary", imports: ground + ["MediaReading", "CLZ4", "CMalloc", "CSystem"]),
    module("MediaConversion", imports: ground),
    module("Realtime", imports: ground + ["COpus", "CScreen"]),
    module("SoundEngine", imports: ground + ["COpus", "CSound"]),
    module("HubCore", imports: ground),
    module("HubControl", imports: core + ["MediaConversion", "MediaLibrary", "MediaReading"]),
    module("HubLive", imports: core + ["MediaConversion", "MediaEngine", "Realtime"]),
    module("HubLocal", imports: core + ["MediaEngine", "MediaLibrary", "MediaReading", "SoundEngine"]),
    module("HubRemotes", imports: core),
    module("HubRooms", imports: core + ["HubControl", "HubLive", "MediaEngine", "SoundEngine"]),
    module("HubHome", imports: core + ["HubControl", "HubRemotes", "HubRooms", "MediaLibrary"]),
    module("SimulatorSupport", imports: ["HearthBase", "HearthNet"]),
]

/// A new protocol is added here, and to the list of drivers in Hub.
let protocolModules = [
    module("RokuKit", imports: kitGround),
    module("RokuSimulator", imports: kitGround + ["RokuKit", "SimulatorSupport", "COpus"]),
    module("RokuDriver", imports: core + ["RokuKit", "RokuSimulator"]),

    module("UPnPKit", imports: kitGround),
    module("UPnPSimulator", imports: kitGround + ["UPnPKit", "SimulatorSupport"]),
    module("UPnPDriver", imports: core + ["UPnPKit"]),
    module("UPnPHosting", imports: core + ["UPnPKit", "HubControl", "HubLocal", "MediaLibrary", "MediaReading"]),

    module("BeamKit", imports: kitGround),
    module("BeamDriver", imports: core + ["BeamKit", "HubLive"]),

    module("SendspinKit", imports: kitGround),
    module("SendspinSimulator", imports: kitGround + ["SendspinKit", "SimulatorSupport"]),
    module("SendspinDriver", imports: core + ["SendspinKit"]),
    module("SendspinHosting", imports: core + ["SendspinKit", "HubLocal"]),

    module("ChromecastKit", imports: kitGround),
    module("ChromecastSimulator", imports: kitGround + ["ChromecastKit", "SimulatorSupport"]),
    module("ChromecastDriver", imports: core + ["ChromecastKit", "ChromecastSimulator"]),

    module("AirPlayKit", imports: kitGround),
    module("AirPlaySimulator", imports: kitGround + ["AirPlayKit", "SimulatorSupport"]),
    module("AirPlayDriver", imports: core + ["AirPlayKit"]),
    module("AirPlayHosting", imports: core + ["AirPlayKit", "HubLive"]),
]

@MainActor func names(endingIn endings: String...) -> [String] {
    protocolModules.map(\.name).filter { endings.contains(where: $0.hasSuffix) }
}

let topModules: [Target] = [
    module("Hub", imports: core + features + household + names(endingIn: "Driver", "Hosting")),
    module("HomeKitHosting", imports: core + ["Hub", "HubControl", "HubHome", "HubRemotes"]),
    module(
        "WebAPI", imports: core + features + household + ["Hub", "HomeKitHosting", "CQREncode"], plugins: ["EmbedWeb"]),
    .executableTarget(
        name: "hearthcast",
        dependencies: (core + features + household + ["Hub", "WebAPI", "CMalloc"]).map { .target(name: $0) },
        swiftSettings: settings, plugins: ["CheckImports"]),
    .plugin(name: "CheckImports", capability: .buildTool()),
    .plugin(name: "EmbedWeb", capability: .buildTool()),
]

let testing: [Target] = [
    .target(name: "TestSupport", dependencies: ["HearthBase", "HearthNet"], path: "Tests/Support"),
    .target(
        name: "HubTestSupport",
        dependencies: (core + features + household + ["Hub", "SimulatorSupport", "TestSupport"]).map {
            .target(name: $0)
        },
        path: "Tests/HubSupport"),
    .executableTarget(
        name: "simulate", dependencies: names(endingIn: "Simulator").map { .target(name: $0) },
        path: "Tests/Simulate"),
    tests(of: "HearthBase"),
    tests(of: "HearthNet"),
    tests(of: "HearthStore"),
    tests(of: "MediaModel"),
    tests(of: "RokuKit", with: ["RokuSimulator"]),
    tests(of: "UPnPKit"),
    tests(of: "BeamKit"),
    tests(of: "SendspinKit"),
    tests(of: "MediaLibrary"),
    tests(of: "MediaConversion"),
    tests(of: "MediaEngine"),
    tests(of: "Realtime"),
    tests(of: "SoundEngine"),
    tests(of: "HubCore"),
    tests(of: "HubControl"),
    tests(of: "HubRemotes"),
    tests(of: "HubRooms", with: ["HubTestSupport"]),
    tests(of: "HubHome"),
    tests(of: "HubLive"),
    tests(of: "HubLocal"),
    tests(of: "Hub", with: ["HubTestSupport"]),
    tests(of: "RokuDriver", with: ["HubTestSupport", "RokuSimulator"]),
    tests(of: "UPnPDriver", with: ["HubTestSupport", "UPnPSimulator", "UPnPHosting"]),
    tests(of: "UPnPHosting"),
    tests(of: "SendspinDriver", with: ["HubTestSupport", "SendspinSimulator", "UPnPSimulator"]),
    tests(of: "SendspinHosting", with: ["HubTestSupport"]),
    tests(of: "ChromecastKit"),
    tests(of: "ChromecastDriver", with: ["HubTestSupport", "ChromecastSimulator"]),
    tests(of: "AirPlayKit"),
    tests(of: "AirPlayDriver", with: ["HubTestSupport", "AirPlaySimulator"]),
    tests(of: "AirPlayHosting"),
    tests(of: "HomeKitHosting"),
    tests(of: "WebAPI"),
    tests(of: "hearthcast"),
    .testTarget(name: "FuzzTests", dependencies: ["Hub", "WebAPI", "TestSupport"]),
]

let package = Package(
    name: "Hearthcast",
    products: [.executable(name: "hearthcast", targets: ["hearthcast"])]
        + ["RokuKit", "UPnPKit", "BeamKit"].map { .library(name: $0, targets: [$0]) },
    targets: cLibraries + groundModules + hubModules + protocolModules + topModules + testing,
    cxxLanguageStandard: .cxx17
)
