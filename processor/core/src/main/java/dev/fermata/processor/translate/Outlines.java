package dev.fermata.processor.translate;

import com.palantir.javapoet.TypeName;
import com.sun.source.tree.BlockTree;
import com.sun.source.tree.MethodTree;
import dev.fermata.processor.ir.Form;
import dev.fermata.processor.ir.Marks;
import dev.fermata.processor.ir.Outline;
import dev.fermata.processor.ir.VarType;
import dev.fermata.processor.source.Api;
import dev.fermata.processor.source.AsyncBody;
import dev.fermata.processor.source.SourceFile;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import java.util.TreeSet;
import javax.lang.model.element.Element;
import javax.lang.model.element.ExecutableElement;
import javax.lang.model.element.Modifier;
import javax.lang.model.element.TypeParameterElement;
import javax.lang.model.element.VariableElement;
import javax.lang.model.type.DeclaredType;
import javax.lang.model.type.TypeKind;
import javax.lang.model.type.TypeMirror;
import org.jspecify.annotations.Nullable;

/** Decides what is declared around one body's step, and under which names. */
final class Outlines {
    /** The JVM allows 255 slots for a method's parameters. Each takes two at most, and generated code adds two of its own. */
    private static final int MOST_PARAMETERS = 126;

    private final Lowering lowering;
    private final BodyFacts facts;
    private final SourceFile file;
    private final Spelling spelling;
    private final int start;

    Outlines(Lowering lowering) {
        this.lowering = lowering;
        this.facts = lowering.facts;
        this.file = lowering.facts.file;
        this.spelling = lowering.spelling;
        this.start = file.start(facts.body.replaced());
    }

    Form form() {
        if (!(facts.body.path().getLeaf() instanceof MethodTree method)) {
            return new Form.Block();
        }
        Form members = facts.member.is(method) ? members(method) : null;
        return members != null
                ? members
                : new Form.LocalClass(facts.member.names.fresh(Hints.capitalised(facts.enclosingMethod()) + "State"));
    }

    /** Null if they would have to be public, as in an interface, or to name a type that has no name there. */
    private @Nullable Form members(MethodTree tree) {
        ExecutableElement method = (ExecutableElement) file.symbol(tree);
        Element owner = file.symbol(facts.body.path().getParentPath().getLeaf());
        VarType receiver = spelling.exact(owner.asType(), start);
        if (owner.getKind().isInterface()
                || infersResult()
                || passesResult()
                || method.getParameters().size() > MOST_PARAMETERS) {
            return null;
        }
        boolean isStatic = method.getModifiers().contains(Modifier.STATIC);
        Map<String, TypeName> parameters = parameters(method);
        List<String> variables = typeParameters(method);
        if (parameters == null || variables == null || (receiver == null && !isStatic)) {
            return null;
        }
        MemberNames.Pair names = facts.member.classNames.fresh(tree, start);

        return new Form.Members(
                names.state(),
                names.step(),
                receiver == null || isStatic
                        ? null
                        : new Form.Receiver(
                                facts.member.names.fresh("self"), receiver.field(), isGeneric(owner.asType())),
                inBrackets(variables),
                inBrackets(method.getTypeParameters().stream()
                        .map(variable -> variable.getSimpleName().toString())
                        .toList()),
                parameters);
    }

    private @Nullable Map<String, TypeName> parameters(ExecutableElement method) {
        Map<String, TypeName> parameters = new LinkedHashMap<>();
        for (VariableElement parameter : method.getParameters()) {
            VarType type = spelling.exact(parameter.asType(), start);
            if (type == null) {
                return null;
            }
            parameters.put(parameter.getSimpleName().toString(), type.field());
        }
        return parameters;
    }

    /** Without their annotations, which javac can't place in a member that is added so late. */
    private @Nullable List<String> typeParameters(ExecutableElement method) {
        List<String> declarations = new ArrayList<>();
        for (TypeParameterElement variable : method.getTypeParameters()) {
            StringJoiner bounds = new StringJoiner(" & ", " extends ", "").setEmptyValue("");
            for (TypeMirror bound : variable.getBounds()) {
                VarType type = spelling.exact(bound, start);
                if (type == null) {
                    return null;
                } else if (variable.getBounds().size() > 1 || !Api.is(bound, Object.class.getName())) {
                    bounds.add(type.field().toString());
                }
            }
            declarations.add(variable.getSimpleName() + bounds.toString());
        }
        return declarations;
    }

    private static String inBrackets(List<String> items) {
        return items.isEmpty() ? "" : "<" + String.join(", ", items) + ">";
    }

    private static boolean isGeneric(TypeMirror type) {
        return type.getKind() == TypeKind.DECLARED
                && (!((DeclaredType) type).getTypeArguments().isEmpty()
                        || isGeneric(((DeclaredType) type).getEnclosingType()));
    }

    private boolean infersResult() {
        return spelling.exact(facts.resultType, start) == null;
    }

    private boolean passesResult() {
        return spelling.isMisreadInHeader(facts.resultType, start);
    }

    /** Once the body has been translated. */
    Outline outline(Form form) {
        Outline.Types types = new Outline.Types(
                spelling.nearest(infersResult() ? facts.typeOf(Object.class) : facts.resultType, start),
                infersResult(),
                passesResult(),
                spelling.name(lowering.awaits.machineClass(), start),
                name -> spelling.name(name, start));
        return new Outline(
                facts.member.names,
                facts.machine,
                form,
                wrappers(),
                new Outline.Origin(facts.enclosingMethod(), file.name(), lowering.awaits.lines(), idleLine()),
                lowering.awaits.awaitsCoroutines(),
                facts.flow.jumpsFromFinally(),
                suppressedWarnings(form),
                types);
    }

    private List<Outline.Wrapper> wrappers() {
        List<Outline.Wrapper> wrappers = new ArrayList<>();
        if (facts.body.kind() == AsyncBody.Kind.GENERATOR || facts.body.givesFuture()) {
            String factory = facts.body.givesFuture() ? "future" : "generator";
            wrappers.add(new Outline.Wrapper(spelling.name(Api.STATE_MACHINE, start), factory, false, false));
        }
        Outline.Wrapper adapter = lowering.adapted.outline();
        if (adapter != null) {
            wrappers.add(adapter);
        }
        return wrappers;
    }

    /** That of a method's opening brace, or of a block's closing one, unless a statement shares it. */
    private int idleLine() {
        if (!(facts.body.code() instanceof BlockTree block)
                || block.getStatements().isEmpty()) {
            return Marks.NO_LINE;
        }
        int line = file.line(facts.body.isMethod() ? start : file.end(block) - 1);
        boolean isShared = block.getStatements().stream()
                .anyMatch(statement -> file.start(statement) > start
                        && (file.line(statement) == line || file.line(file.end(statement) - 1) == line));
        return isShared ? Marks.NO_LINE : line;
    }

    private List<String> suppressedWarnings(Form form) {
        Set<String> keys = new TreeSet<>(facts.variables.suppressedWarnings());
        if (form instanceof Form.Members) {
            Element method = file.symbol(facts.body.path().getLeaf());
            SuppressWarnings own = method.getAnnotation(SuppressWarnings.class);
            keys.addAll(own == null ? List.of() : List.of(own.value()));
            keys.addAll(file.elements().isDeprecated(method) ? List.of("deprecation") : List.of());
        }
        return List.copyOf(keys);
    }
}
