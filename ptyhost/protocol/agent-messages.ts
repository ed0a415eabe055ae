export const agentRequests = {};
