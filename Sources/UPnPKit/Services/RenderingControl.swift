/// A renderer's volume.
package enum RenderingControl: String, UPnPService {
    case listPresets = "ListPresets(InstanceID) -> CurrentPresetNameList: PresetNameList"
    case selectPreset = "SelectPreset(InstanceID, PresetName)"
    case getMute = "GetMute(InstanceID, Channel) -> CurrentMute: Mute"
    case setMute = "SetMute(InstanceID, Channel, DesiredMute: Mute)"
    case getVolume = "GetVolume(InstanceID, Channel) -> CurrentVolume: Volume"
    case setVolume = "SetVolume(InstanceID, Channel, DesiredVolume: Volume)"

    package static let declaration = ServiceDeclaration(
        .upnp, "RenderingControl", Self.self,
        [
            StateVariable("LastChange").evented,
            StateVariable("PresetNameList"),
            StateVariable("Mute", .boolean),
            StateVariable("Volume", .ui2, in: 0...100),
            StateVariable("A_ARG_TYPE_InstanceID", .ui4),
            StateVariable("A_ARG_TYPE_Channel", oneOf: ["Master"]),
            StateVariable("A_ARG_TYPE_PresetName", oneOf: ["FactoryDefaults"], else: 701),
        ])
}
