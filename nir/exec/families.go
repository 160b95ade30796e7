package exec

// addFamilies lists the handlers of all ops, one line for each family. An op without one is refused by name.
func addFamilies(t *handlerTable) {
	valueHandlers(t)
	controlHandlers(t)
	callHandlers(t)
	derefHandlers(t)
	accessHandlers(t)
	syncHandlers(t)
	workItemHandlers(t)
	printfHandlers(t)
	resourceHandlers(t)
	explicitHandlers(t)
	imageHandlers(t)
	groupHandlers(t)
	pipeHandlers(t)
	enqueueHandlers(t)
}
