import MediaModel
import TestSupport
import Testing

@testable import HubControl

@Suite struct IcyTitleTests {
    @Test func aTitleSurvivesDamage() {
        let block = Array("StreamTitle='Guns N' Roses - Don't Cry';StreamUrl='';\0\0".utf8)
        #expect(IcyTitle.title(in: block) == StreamTitle(parsing: "Guns N' Roses - Don't Cry"))
        #expect(mutations(of: block).compactMap(IcyTitle.title).count > 300)
    }
}
