// Reads the sample's exported level through the generated file.

using System.Globalization;
using System.Linq;
using GameData;

static class Check
{
    const string FirstId = "00000000-0000-4000-8000-000000000001";

    static Json level;
    static int checkCount;

    static void That(bool isSo)
    {
        checkCount++;
        if (!isSo) throw new System.Exception("check " + checkCount + " failed");
    }

    static Json Component(string entity, string name)
    {
        return level["records"].Items.First(record => record["name"].AsText()[0] == entity[0])["components"][name];
    }

    static void Defaults(Chest chest)
    {
        That(chest.weight == 1.5f && chest.coins == -7 && chest.is_open && chest.label == "Loot" && chest.story == "");
        That(chest.uv.X == 0.5f && chest.size.Z == 3 && chest.plane.W == 0 && chest.tint.Z == 0.25f);
        That(chest.lid == "models/chest.gltf#mesh/Lid" && chest.sound == null && chest.key == null);
        That(chest.wood == Chest_wood.Pine && (int)chest.wood == -5);
        var darts = (Chest_trap_Darts)chest.trap;
        That(darts.count == 9 && darts.poison == "weak" && chest.trap.Number == 10);
        That(chest.locks == (Chest_locks.Red | Chest_locks.Blue));
        That(chest.hinge.angle == 45 && chest.hinge.side == Chest_hinge__side.Left);
        That(chest.limit == 4 && chest.motto == null && chest.stops.Single().X == 1);
        That(chest.grid[0].SequenceEqual(new long[] { 1, 2 }) && chest.grid[1].Count == 0);
        That(chest.items[0].count == 2 && chest.items[0].title == "Coin" && chest.items[1] == null);
        That(chest.guards.Count == 0 && chest.moods.Count == 0 && chest.maybe == null);
    }

    static void Full(Chest chest)
    {
        That(chest.weight == 0.1f && chest.coins == 9007199254740993 && !chest.is_open);
        That(chest.label == "a\"\\\n\u0001\u00e9\U0001F600" && chest.story == "Once");
        That(chest.uv.Y == 4 && chest.size.X == -1e-7f && chest.size.Z == 1e20f && chest.plane.W == 4);
        That(chest.tint.Z == 1 && chest.glow.W == 0.4f);
        That(chest.lid == null && chest.sound == "models/chest.gltf" && chest.key == FirstId);
        var pit = (Chest_trap_Pit)chest.trap;
        That(chest.wood == Chest_wood.None && pit._0 == 7.5f && pit._1);
        That((ulong)chest.locks == (1UL << 63 | 2));
        That(chest.hinge.angle == 90 && chest.hinge.side == Chest_hinge__side.Right);
        That(chest.limit == null && chest.motto == "Mine" && chest.stops[1].Z == 6);
        That(chest.grid[0].Count == 0 && chest.grid[1].SequenceEqual(new long[] { 7, 8, 9 }));
        That(chest.guards.SequenceEqual(new[] { FirstId, null }));
        That(chest.items[0] == null && chest.items[1].title == "Gem" && chest.items[1].count == 1);
        That((long)chest.moods[0] == 5000000000 && chest.moods[1] == Chest_moods.Calm && chest.maybe != null);
    }

    static void OddText(String odd)
    {
        That(odd.text == "\"*/ ??/ \\ \r\n\01 \u202e\u0085 \u00e9\U0001F600 {x} %s");
        That(odd.least == long.MinValue && odd.most == long.MaxValue);
        That(odd.tiny == float.Epsilon && odd.huge == float.MaxValue);
    }

    static void Names()
    {
        OddText(new String());
        OddText(String.Read(Component("Plain", "String")));
        var words = class_xa254bafb.Read(Component("Full", class_xa254bafb.ComponentName));
        That(words.class_ == -1 && words.self == -2 && words.Read_ == 15 && words.Json == 16);
        That(words.max_speed == -8 && words.maxSpeed == -9 && words.MaxSpeed == 10);
        var door = Door.Read(Component("Full", "Door"));
        That(door.Door_ == -1 && door.mode == Door_mode.default_ && door.bits == Door_bits.bits);
        That(Light.Read(Component("Full", "Light")).lux == 8);
        That(Marker.Read(Component("Plain", "Marker")) != null && Marker.Read(Component("Full", "Marker")) == null);
        That(Graphs.People_Hero.Path == "people/hero.anim.ron" && Graphs.People_Hero.Parameters.speed == "speed");
        That(Graphs.People_Hero.States.Jump_start_ == "Jump start" && Graphs.People_Hero.Events.States_ == "States");
        That(Graphs.People_Hero.Curves.Jump_start_ == "Jump start");
        That(Demo.Door.Door.Read("{\"swing\": 12.5}").swing == 12.5f && new Demo.Door.Door().speed == 120);
    }

    static bool IsValid(string json)
    {
        try
        {
            Chest.Read(json);
            return true;
        }
        catch (System.FormatException)
        {
            return false;
        }
    }

    static void Damage()
    {
        const string Text = "{\"w\\u0065ight\":-25E-1,\"label\":\"\\ud83d\\uDE00\\/\",\"trap\":\"Darts\",\"items\":[3,{},null]}";
        var chest = Chest.Read(Text);
        That(chest.weight == -2.5f && chest.label == "\U0001F600/" && ((Chest_trap_Darts)chest.trap).count == 3);
        That(chest.items[0] == null && chest.items[1].count == 1);
        Defaults(Chest.Read("{\"weight\": 1e999, \"coins\": 9223372036854775808}"));
        That(Chest.Read((string)null) == null && Chest.Read("[]") == null);
        for (int place = 0; place < Text.Length; place++)
        {
            That(!IsValid(Text.Substring(0, place)));
            // No other exception may come.
            foreach (char letter in "\"\\{}[]:,-.e0nu ") IsValid(Text.Remove(place, 1).Insert(place, letter.ToString()));
        }
        That(!IsValid("{} {}") && !IsValid(new string('[', 100000)));
    }

    static void Main(string[] arguments)
    {
        var culture = (CultureInfo)CultureInfo.InvariantCulture.Clone();
        culture.NumberFormat.NumberDecimalSeparator = ",";
        culture.NumberFormat.NumberGroupSeparator = ".";
        culture.NumberFormat.NegativeSign = "\u2212";
        System.Threading.Thread.CurrentThread.CurrentCulture = culture;
        level = Json.Parse(System.IO.File.ReadAllText(arguments[0]));
        Defaults(new Chest());
        Defaults(Chest.Read(Component("Plain", "Chest")));
        Full(Chest.Read(Component("Full", "Chest")));
        var misfit = Chest.Read(Component("Misfit", "Chest"));
        That(!misfit.is_open);
        misfit.is_open = true;
        Defaults(misfit);
        Names();
        Damage();
    }
}
