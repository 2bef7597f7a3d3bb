import FoundationEssentials
import HearthBase
import Hub
import Testing

@Suite struct SuiteCoverageTests {
    /// A driver tells what it yields only once it has found a device. So this goes by its module's source, which must
    /// spell out `profile()` for any `Player`. The module's test type must be linked into this program.
    @Test func everyDriverThatYieldsPlayersRunsTheSharedSuite() throws {
        let modules = Set(Hub.drivers.map { String(String(reflecting: $0).prefix { $0 != "." }) })
        let withPlayers = try modules.filter(Self.definesPlayer)
        #expect(withPlayers.isSuperset(of: ["RokuDriver", "UPnPDriver"]))
        for module in withPlayers {
            let target = module + "Tests"
            let mangledName = "\(target.utf8.count)\(target)16PlayerSuiteTestsV"
            #expect(
                _typeByName(mangledName) != nil, "Add to \(target) a struct PlayerSuiteTests, as PlayerCheck shows.")
        }
    }

    private static func definesPlayer(_ module: String) throws -> Bool {
        let folder = #filePath.parentFolder.parentFolder.parentFolder + "/Sources/" + module
        return try FileManager.default.subpathsOfDirectory(atPath: folder).filter { $0.hasSuffix(".swift") }.contains {
            try String(decoding: Data(contentsOf: URL(filePath: "\(folder)/\($0)")), as: UTF8.self)
                .contains("func profile(")
        }
    }
}
