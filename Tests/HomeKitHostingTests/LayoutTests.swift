import HearthBase
import Testing

@testable import HomeKitHosting

@Suite struct LayoutTests {
    private func inputs(_ keys: some Sequence<Int>) -> [ApplianceInput] {
        keys.map { ApplianceInput(key: "\($0)", name: "App \($0)") }
    }

    @Test func instanceIDsAreFrozen() {
        var saved = SavedAccessory.sample
        saved.takeInputs(inputs([7]))
        let types = Layout(saved, values: [:]).characteristics.sorted { $0.key < $1.key }.map { "\($0):\($1.type)" }
        #expect(
            types.joined(separator: " ") == "2:14 3:20 4:21 5:23 6:30 7:52 9:37 11:B0 12:E7 13:E3 14:E8 15:E1 16:136 "
                + "21:11A 22:E9 23:EA 24:119 111:E6 112:23 113:E3 114:DB 115:D6 116:135 117:134")
    }

    @Test func anIdentifierIsNeverGivenToAnother() {
        var saved = SavedAccessory.sample
        saved.takeInputs(inputs([1, 2, 3]))
        saved.takeInputs(inputs([4, 1]))
        #expect(saved.presentInputs.map { "\($0.key)=\($0.identifier)" } == ["1=1", "4=4"])
        saved.takeInputs(inputs((1...200).reversed()))
        #expect(saved.presentInputs.count == SavedAccessory.mostInputs)
        #expect(saved.presentInputs.prefix(3).map { "\($0.key)=\($0.identifier)" } == ["1=1", "4=4", "200=5"])
    }

    @Test func onlyWhatNoEventTellsChangesTheDigest() throws {
        var saved = SavedAccessory.sample
        let before = try Layout(saved, values: [:]).digest()
        saved.configuredName = "Big TV"
        #expect(try Layout(saved, values: [.power: 1, .volume: 9]).digest() == before)
        saved.takeInputs(inputs([1]))
        #expect(try Layout(saved, values: [:]).digest() != before)
    }

    @Test func namesAreAsTheHomeAppTakesThem() {
        let given = [
            "Disney+", "A&E", " 'Twas—Zoë’s! ", "★", "", "disney plus", "55\" TV", "東京 FM",
            String(repeating: "é", count: 99),
        ]
        #expect(
            HomeName.distinct(given) == [
                "Disney Plus", "A and E", "Twas Zoë's", "Input", "Input 2", "disney plus 2", "55 TV", "東京 FM",
                String(repeating: "é", count: 28),
            ])
    }

    @Test func theSavedFormIsFrozen() throws {
        let text =
            #"{"category":31,"code":"031-45-154","configurationNumber":2,"configuredName":"N","controllers":[{"id":"c","isAdmin":true,"publicKey":"AQ=="}],"device":"d","displayOrder":[1],"id":"0E:11:22:33:44:55","inputs":[{"configuredName":"I","identifier":1,"isConfigured":true,"isHidden":false,"isPresent":true,"isSocket":true,"key":"k","name":"HDMI"}],"kind":"remote","layoutDigest":"ab","model":"M","name":"Den","port":8820,"secret":"AQ==","setupID":"HC01","wrongCodes":3}"#
        #expect(try JSON.text(JSON.decode(SavedAccessory.self, from: text.utf8)) == text)
        #expect(SavedAccessory.Kind(rawValue: "room") == .room)
    }
}
