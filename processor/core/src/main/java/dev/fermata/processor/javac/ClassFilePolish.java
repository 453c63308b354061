package dev.fermata.processor.javac;

import com.sun.tools.javac.code.Flags;
import com.sun.tools.javac.code.Scope;
import com.sun.tools.javac.code.Symbol;
import com.sun.tools.javac.code.Symtab;
import com.sun.tools.javac.code.Type;
import com.sun.tools.javac.code.Types;
import com.sun.tools.javac.tree.JCTree;
import com.sun.tools.javac.tree.JCTree.JCBinary;
import com.sun.tools.javac.tree.JCTree.JCClassDecl;
import com.sun.tools.javac.tree.JCTree.JCConditional;
import com.sun.tools.javac.tree.JCTree.JCExpression;
import com.sun.tools.javac.tree.JCTree.JCFieldAccess;
import com.sun.tools.javac.tree.JCTree.JCIdent;
import com.sun.tools.javac.tree.JCTree.JCMethodDecl;
import com.sun.tools.javac.tree.JCTree.JCMethodInvocation;
import com.sun.tools.javac.tree.JCTree.JCStatement;
import com.sun.tools.javac.tree.JCTree.JCVariableDecl;
import com.sun.tools.javac.tree.JCTree.LetExpr;
import com.sun.tools.javac.tree.TreeInfo;
import com.sun.tools.javac.tree.TreeMaker;
import com.sun.tools.javac.tree.TreeScanner;
import com.sun.tools.javac.util.Context;
import com.sun.tools.javac.util.Name;
import com.sun.tools.javac.util.Names;
import dev.fermata.processor.ir.MachineMethod;
import dev.fermata.processor.source.Api;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** Changes to one top-level class that source can't express, and that alter nothing its code does. */
final class ClassFilePolish {
    private static final Set<String> CLOSERS =
            Set.of(MachineMethod.CLOSE.toString(), MachineMethod.CLOSE_TIMEOUT.toString());

    private final Context context;

    /** What must wait until javac has lowered the class, and other tools have seen its trees. */
    private final List<Runnable> lastChanges = new ArrayList<>();

    ClassFilePolish(Context context) {
        this.context = context;
    }

    void afterAnalysis(JCTree member, Map<String, String> debugNames) {
        Names names = Names.instance(context);
        member.accept(new TreeScanner() {
            @Override
            public void visitClassDef(JCClassDecl tree) {
                Symbol superclass = tree.sym.getSuperclass().tsym;
                if (Stream.of(Api.STATE_MACHINE, Api.PASSING_MACHINE, Api.GUARDED_MACHINE)
                        .anyMatch(name -> Api.isNamed(superclass, name))) {
                    hide(tree);
                } else {
                    super.visitClassDef(tree);
                }
            }

            @Override
            public void visitVarDef(JCVariableDecl tree) {
                String usersName = debugNames.get(tree.name.toString());
                if (usersName != null) {
                    tree.sym.name = names.fromString(usersName);
                }
                super.visitVarDef(tree);
            }
        });
    }

    private void hide(JCClassDecl tree) {
        Symbol.ClassSymbol machine = tree.sym;
        // Not every such class can be declared static, and a finished coroutine must not keep `this` alive.
        ((Type.ClassType) machine.type).setEnclosingType(Type.noType);
        machine.erasure_field = null;
        // Coverage tools and frameworks then leave it out.
        machine.flags_field |= Flags.SYNTHETIC | (machine.owner instanceof Symbol.ClassSymbol ? Flags.STATIC : 0);
        // An IDE then steps through them.
        for (JCTree member : tree.defs) {
            if (member instanceof JCMethodDecl method && !method.sym.isConstructor()) {
                lastChanges.add(() -> method.sym.flags_field |= Flags.SYNTHETIC);
            } else if (member instanceof JCVariableDecl field && masks(machine, field.name)) {
                lastChanges.add(() -> unmask(field.sym));
            }
        }
    }

    /** SpotBugs objects to a field with the name of one that its class inherits, such as {@code depth}. */
    private static boolean masks(Symbol.ClassSymbol machine, Name name) {
        for (Type parent = machine.getSuperclass();
                parent.tsym instanceof Symbol.ClassSymbol type;
                parent = type.getSuperclass()) {
            if (type.members().findFirst(name, Symbol.VarSymbol.class::isInstance) != null) {
                return true;
            }
        }
        return false;
    }

    private static void unmask(Symbol field) {
        Scope.WriteableScope fields = field.owner.members();
        Name name = field.name;
        while (fields.findFirst(name) != null) {
            name = name.append(name.table.names.fromString("$"));
        }
        fields.remove(field);
        field.name = name;
        fields.enter(field);
    }

    /**
     * Hides that a resource's failure starts as null. SpotBugs would report its use in the copy of the {@code finally} block
     * that javac puts at each suspension.
     */
    void blurFailures(JCTree member) {
        Map<Symbol, JCVariableDecl> nulls = new HashMap<>();
        member.accept(new TreeScanner() {
            @Override
            public void visitVarDef(JCVariableDecl tree) {
                if (tree.init != null && TreeInfo.isNull(tree.init)) {
                    nulls.put(tree.sym, tree);
                }
                super.visitVarDef(tree);
            }

            @Override
            public void visitApply(JCMethodInvocation call) {
                if (call.meth instanceof JCFieldAccess method
                        && method.selected instanceof JCIdent state
                        && CLOSERS.contains(method.name.toString())
                        && Api.isNamed(method.sym.owner, Api.STATE_MACHINE)) {
                    JCVariableDecl failure = nulls.remove(TreeInfo.symbol(call.args.last()));
                    if (failure != null) {
                        failure.init = throughCast(failure, state.sym, method.sym.owner);
                    }
                }
                super.visitApply(call);
            }
        });
    }

    private JCExpression throughCast(JCVariableDecl variable, Symbol state, Symbol machine) {
        TreeMaker make = TreeMaker.instance(context).at(variable.init.pos);
        Symbol cast = machine.members().findFirst(Names.instance(context).fromString(MachineMethod.CAST.toString()));
        // The overload that takes a symbol has another return type in JDK 17.
        JCFieldAccess method = make.Select(make.Ident(state), cast.name);
        method.sym = cast;
        method.type = cast.erasure(Types.instance(context));
        return make.App(method, com.sun.tools.javac.util.List.of(variable.init)).setType(variable.sym.type);
    }

    /** Has the lambdas and local classes of a step belong to the user's method, by their names and to reflection. */
    void attribute(JCMethodDecl step, JCMethodDecl method) {
        Symbol.MethodSymbol symbol = step.sym;
        Name name = symbol.name;
        List<Symbol> classes = new ArrayList<>();
        step.accept(new TreeScanner() {
            @Override
            public void visitClassDef(JCClassDecl tree) {
                classes.add(tree.sym);
            }
        });
        Symbol.MethodSymbol usersSymbol = method.sym;
        symbol.owner.members().remove(symbol);
        symbol.name = method.name;
        lastChanges.add(() -> {
            symbol.name = name;
            symbol.owner.members().enter(symbol);
            // The JVM ignores `throws Throwable`, and SpotBugs blames the user for it.
            Types types = Types.instance(context);
            symbol.erasure_field =
                    types.createMethodTypeWithThrown(symbol.erasure(types), com.sun.tools.javac.util.List.nil());
            classes.stream().filter(type -> symbol.equals(type.owner)).forEach(type -> type.owner = usersSymbol);
        });
    }

    /**
     * Starts the user's line at the first instruction of a condition that stands behind a guard. javac starts a line only at
     * a statement or a call.
     */
    void startLinesBehindGuards(JCTree member) {
        member.accept(new TreeScanner() {
            @Override
            public void visitBinary(JCBinary tree) {
                if (isGuard(tree.lhs) && (tree.hasTag(JCTree.Tag.AND) || tree.hasTag(JCTree.Tag.OR))) {
                    int start = TreeInfo.getStartPos(tree.rhs);
                    lastChanges.add(() -> tree.rhs = startingAt(start, tree.rhs));
                }
                super.visitBinary(tree);
            }

            @Override
            public void visitConditional(JCConditional tree) {
                if (isGuard(tree.cond) && isGuard(tree.falsepart)) {
                    int start = TreeInfo.getStartPos(tree.truepart);
                    lastChanges.add(() -> tree.truepart = startingAt(start, tree.truepart));
                }
                super.visitConditional(tree);
            }

            private boolean isGuard(JCExpression tree) {
                return tree instanceof JCMethodInvocation call
                        && TreeInfo.symbol(call.meth) instanceof Symbol.MethodSymbol method
                        && method.getReturnType().isPrimitive()
                        && Api.isNamed(method.owner, Api.STATE_MACHINE);
            }
        });
    }

    private JCExpression startingAt(int position, JCExpression condition) {
        TreeMaker make = TreeMaker.instance(context).at(position);
        LetExpr marked = make.LetExpr(com.sun.tools.javac.util.List.<JCStatement>of(make.Skip()), condition);
        marked.needsCond = true;
        return marked.setType(Symtab.instance(context).booleanType);
    }

    void beforeWriting() {
        lastChanges.forEach(Runnable::run);
    }
}
