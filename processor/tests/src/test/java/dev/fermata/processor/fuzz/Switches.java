package dev.fermata.processor.fuzz;

import dev.fermata.processor.fuzz.Scope.Access;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Makes switch statements and expressions. */
final class Switches {
    /** A case label, with the scope of its arm. */
    private record Case(Node label, Scope scope) {}

    /** The cases cover every value. Control may not fall into one that has a pattern. */
    private record Header(Node selector, List<Case> cases, boolean hasPatterns) {}

    private final Generator g;

    Switches(Generator generator) {
        g = generator;
    }

    Node statement(Scope scope) {
        Header header = header(scope, scope.jumpingTo("break"));
        List<Case> cases = header.cases;
        if (!header.hasPatterns && g.oneIn(3)) {
            header = new Header(header.selector, cases.subList(0, cases.size() - 1), false);
        }
        if (g.oneIn(2)) {
            return arrows(header, arm -> g.fill(arm, "{\n$open}"));
        }
        Function<Scope, Node> breaking = arm -> g.fill(arm, "%0break;\n", g.statements.open(arm));
        return colons(header, g.statements::body, breaking);
    }

    /** A switch statement that can't complete normally. */
    Node closed(Scope scope) {
        Scope arms = scope.nested();
        arms.jumps.removeIf("break"::equals);
        Header header = constants(scope, arms, Type.INT, List.of("case 1", "case 0, 2", "default"));
        return colons(header, g.statements::body, g.statements::closed);
    }

    Node expression(Scope scope, Type type) {
        Scope arms = scope.nested();
        arms.jumps.clear();
        arms.yields = type;
        Header header = header(scope, arms);
        Function<Scope, Node> yielding = arm ->
                g.fill(arm, "%0%1\n", g.statements.open(arm), g.statements.yielding(g.expressions.of(arm, type)));
        Node made = g.oneIn(3)
                ? colons(header, g.statements::body, yielding)
                : arrows(
                        header,
                        arm -> g.oneIn(3)
                                ? g.fill(arm, "{\n%0}", yielding.apply(arm))
                                : g.fill(arm, "%0;", g.expressions.of(arm, type)));
        return g.fill(scope, "(%0)", made);
    }

    private Node arrows(Header header, Function<Scope, Node> arm) {
        List<Object> parts = new ArrayList<>(List.of("switch (", header.selector, ") {\n"));
        for (Case each : header.cases) {
            parts.addAll(List.of(each.label, " -> ", arm.apply(each.scope), "\n"));
        }
        parts.add("}");
        return Node.of(parts);
    }

    /** The arms share one scope, and may share a variable that only the first declares. */
    private Node colons(Header header, Function<Scope, Node> anyArm, Function<Scope, Node> leavingArm) {
        List<Object> parts = new ArrayList<>(List.of("switch (", header.selector, ") {\n"));
        String shared = g.oneIn(2) ? "shared" + g.id() : "";
        for (int i = 0; i < header.cases.size(); i++) {
            Case each = header.cases.get(i);
            List<Case> later = header.cases.subList(i + 1, header.cases.size());
            Scope arm = each.scope;
            List<String> before = List.copyOf(arm.takenNames);
            parts.addAll(List.of(each.label, ":\n"));
            if (!shared.isEmpty()) {
                parts.add(g.fill(arm, i == 0 ? "int %0 = $int;\n" : "%0 = $int;\n", shared));
                arm.declare(shared, Type.INT, Access.MUTABLE);
            }
            parts.add((header.hasPatterns || later.isEmpty() || g.oneIn(3) ? leavingArm : anyArm).apply(arm));
            arm.takenNames.stream()
                    .filter(name -> !before.contains(name))
                    .forEach(name -> later.forEach(next -> next.scope.reserve(name)));
        }
        parts.add("}");
        return Node.of(parts);
    }

    private Header header(Scope scope, Scope arms) {
        return switch (g.below(Generator.HAS_PATTERN_SWITCH ? 9 : 5)) {
            case 0 -> constants(scope, arms, Type.INT, List.of("case 1", "case 0, 2", "default"));
            case 1 -> constants(scope, arms, Type.INTEGER, List.of("case 2", "default", "case 1"));
            case 2 -> constants(scope, arms, Type.CHAR, List.of("case 'a'", "default"));
            case 3 -> constants(scope, arms, Type.STRING, List.of("case \"a\"", "case \"s\", \"q\"", "default"));
            case 4 -> constants(scope, arms, Type.COLOR, List.of("case RED", "case GREEN, BLUE"));
            case 5, 6 -> types(scope, arms);
            default -> records(scope, arms);
        };
    }

    private Header constants(Scope scope, Scope arms, Type type, List<String> labels) {
        return new Header(
                g.expressions.of(scope, type),
                labels.stream().map(label -> plain(arms, label)).toList(),
                false);
    }

    private Header types(Scope scope, Scope arms) {
        List<Case> cases = new ArrayList<>();
        for (int i = g.below(3); i >= 0; i--) {
            Type type = g.pick(Type.STRING, Type.INTEGER, Type.SHAPE);
            Scope arm = arms.nested();
            String name = "m" + g.id();
            arm.declare(name, type, Access.FIXED);
            cases.add(guarded(arm, type + " " + name));
        }
        cases.add(plain(arms, g.pick("default", "case null, default", "case Object m" + g.id())));
        return new Header(g.expressions.of(scope, Type.OBJECT), cases, true);
    }

    private Header records(Scope scope, Scope arms) {
        List<Case> cases = new ArrayList<>();
        for (int i = g.below(2); i >= 0; i--) {
            Scope arm = arms.nested();
            cases.add(guarded(arm, g.expressions.recordPattern(arm)));
        }
        cases.add(plain(arms, "case Dot m" + g.id()));
        cases.add(plain(arms, "case Pair(var m" + g.id() + ", Object m" + g.id() + ")"));
        return new Header(g.expressions.of(scope, Type.SHAPE), cases, true);
    }

    private Case plain(Scope arms, String label) {
        return new Case(g.fill(arms, label), arms.copy());
    }

    private Case guarded(Scope arm, String pattern) {
        Scope guard = arm.capturing();
        // An earlier arm may yet declare any of the common names.
        Generator.NAMES.stream().filter(name -> !arm.takenNames.contains(name)).forEach(guard::reserve);
        return new Case(g.fill(guard, "case %0 when %1", pattern, g.expressions.standalone(guard, Type.BOOLEAN)), arm);
    }
}
