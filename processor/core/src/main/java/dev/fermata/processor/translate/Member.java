package dev.fermata.processor.translate;

import com.sun.source.tree.ClassTree;
import com.sun.source.tree.IdentifierTree;
import com.sun.source.tree.LabeledStatementTree;
import com.sun.source.tree.MethodInvocationTree;
import com.sun.source.tree.MethodTree;
import com.sun.source.tree.Tree;
import com.sun.source.tree.VariableTree;
import dev.fermata.processor.ir.Local;
import dev.fermata.processor.ir.Lowered;
import dev.fermata.processor.ir.Names;
import dev.fermata.processor.source.AsyncBody;
import dev.fermata.processor.source.SourceFile;
import dev.fermata.processor.source.Syntax;
import dev.fermata.processor.types.Imports;
import dev.fermata.processor.types.InaccessibleUses;
import dev.fermata.processor.types.TypeNames;
import dev.fermata.processor.types.TypeScope;
import dev.fermata.processor.types.TypeSpeller;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import javax.lang.model.element.Element;
import javax.lang.model.element.TypeElement;

/** A method, field or initialiser with async code in it. Its bodies, which may nest, share names and variables. */
public final class Member {
    final SourceFile file;
    final Names names;
    final Map<Element, Local> locals = new HashMap<>();
    private final Map<Integer, String> likelyErrors = new HashMap<>();
    final InaccessibleUses demands;
    final MemberNames classNames;
    private final Tree tree;
    private final TypeNames typeNames;

    public Member(SourceFile file, Tree tree, TypeScope scope, Imports imports, MemberNames classNames) {
        this.file = file;
        this.tree = tree;
        this.classNames = classNames;
        this.names = new Names(namesIn(tree));
        this.demands = new InaccessibleUses(file, scope, tree);
        this.typeNames = new TypeNames(scope, imports, file.start(tree), file.end(tree), names::reserve);
    }

    /** Makes statements of the awaits in one of the member's bodies, and in those inside it. */
    public Lowered lower(AsyncBody body) {
        return Lowering.lower(new BodyFacts(this, body));
    }

    /** What an error of javac's in the generated code would mean, for the lines where the fault would be the user's. */
    public Map<Integer, String> likelyErrors() {
        return likelyErrors;
    }

    /** Whether the method is the member itself, rather than one of a class inside it. */
    boolean is(MethodTree method) {
        return tree.equals(method);
    }

    boolean isAccessible(TypeElement type) {
        return typeNames.scope().isAccessible(type);
    }

    TypeSpeller spellerAt(int position, boolean usesAliases) {
        return new TypeSpeller(typeNames, position, usesAliases);
    }

    /** The names that a new variable, class or label could hide or be hidden by. Methods have names of their own. */
    private static Set<String> namesIn(Tree member) {
        Set<String> names = new HashSet<>();
        Set<Tree> methodNames = new HashSet<>();
        Syntax.walk(member, tree -> {
            if (tree instanceof MethodInvocationTree call) {
                methodNames.add(call.getMethodSelect());
            } else if (tree instanceof IdentifierTree identifier && !methodNames.contains(tree)) {
                names.add(identifier.getName().toString());
            } else if (tree instanceof VariableTree variable) {
                names.add(variable.getName().toString());
            } else if (tree instanceof ClassTree type) {
                names.add(type.getSimpleName().toString());
            } else if (tree instanceof LabeledStatementTree labelled) {
                names.add(labelled.getLabel().toString());
            }
            return true;
        });
        return names;
    }
}
